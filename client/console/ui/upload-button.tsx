import { Button, type ButtonProps, FileButton } from '@mantine/core';
import { type ReactNode, useRef } from 'react';

interface UploadButtonProps extends ButtonProps {
  accept: string;
  multiple?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

export function UploadButton({ accept, multiple, onFiles, ...look }: UploadButtonProps): ReactNode {
  const reset = useRef<() => void>(null);
  function onChange(chosen: File[] | File | null): void {
    const [first, ...others] = [chosen ?? []].flat();
    // A browser reports no change when the same file is chosen again, as it is after a correction.
    reset.current?.();
    if (first) onFiles([first, ...others]);
  }
  return (
    <FileButton accept={accept} multiple={multiple} resetRef={reset} onChange={onChange}>
      {(button) => <Button variant="default" {...look} {...button} />}
    </FileButton>
  );
}
