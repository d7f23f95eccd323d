import { Button, Group, Modal, Pagination, Stack, Text, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { parse, stringify } from 'yaml';
import { type BankRows, bankRowsSchema, readBank } from '../../../../shared/console/draft-page.ts';
import { columnsOf, withRowIds } from '../../../../shared/drafts/banks.ts';
import { editStudy } from '../../../../shared/drafts/document.ts';
import { bankName } from '../../../../shared/drafts/names.ts';
import { stepPathsIn } from '../../../../shared/drafts/pages.ts';
import { faultText } from '../../../../shared/drafts/words.ts';
import type { Path } from '../../../../shared/study/primitives.ts';
import { call, useRead } from '../../api.ts';
import { Problem } from '../../ui/states.tsx';
import { UploadButton } from '../../ui/upload-button.tsx';
import { FILE_TYPES, readFiles } from '../files.ts';
import { type ControlProps, useForm } from '../form/context.ts';
import { Panel } from '../form/parts.tsx';
import { BankTable, ROWS_PER_PAGE } from './bank-table.tsx';

const IS_YAML = /\.ya?ml$/i;

function useRowsIn(yaml: string | undefined): BankRows | undefined {
  return useMemo(() => {
    try {
      return bankRowsSchema.parse(parse(yaml ?? '', { merge: true }));
    } catch {
      return undefined;
    }
  }, [yaml]);
}

interface Bank {
  /** Undefined while it is being read, or if it cannot be. */
  rows: BankRows | undefined;
  error: Error | null;
  fault: string | undefined;
  save: (rows: BankRows) => void;
}

/** A bank stands in the study itself or in a file. Once it is edited here, its file is YAML. */
function useBank(path: Path): Bank {
  const form = useForm();
  const { banks, autosave, change, saved } = form.draft;
  const written = form.get(path);
  const name = typeof written === 'string' ? bankName(written) : undefined;
  const text = name === undefined ? undefined : banks[name];
  const fromYaml = useRowsIn(IS_YAML.test(name ?? '') ? text : undefined);
  const read = useRead(
    readBank,
    { name: text === undefined ? form.text(path) : name!, text },
    { enabled: name !== undefined && !fromYaml, staleTime: 'static' },
  );

  function save(rows: BankRows): void {
    if (name === undefined && JSON.stringify(rows).length < 2000) return form.set(path, rows);
    const { source, banks: current } = autosave.state();
    const { [name ?? '']: _replaced, ...others } = current;
    let file =
      name && IS_YAML.test(name)
        ? name
        : `${(name ?? form.text([...path.slice(0, -1), 'id'])).replace(/\.\w+$/, '')}.yaml`;
    while (Object.hasOwn(others, file)) file = `new-${file}`;
    const users = stepPathsIn(form.get([]))
      .map((step) => [...step, 'bank'])
      .filter((bank) => name !== undefined && form.get(bank) === written);
    change({
      source:
        file === written
          ? source
          : editStudy(source, (study) => [path, ...users].forEach((bank) => study.set(bank, file))),
      banks: { ...others, [file]: stringify(rows, { lineWidth: 0, aliasDuplicateObjects: false }) },
    });
  }
  const inFile = saved.faults.find(({ file }) => file === name);
  const row = inFile?.path[0];
  return {
    rows: name === undefined ? (bankRowsSchema.safeParse(written).data ?? []) : (fromYaml ?? read.data),
    error: read.error,
    fault:
      form.faultWithin(path) ??
      (inFile && `${typeof row === 'number' ? `Row ${row + 1}: ` : ''}${faultText(inFile)}`),
    save,
  };
}

function PasteForm({ onRows }: { onRows: (rows: BankRows, how: 'add' | 'replace') => void }): ReactNode {
  const [text, setText] = useState('');
  const paste = useMutation({
    mutationFn: async (how: 'add' | 'replace') =>
      onRows(await call(readBank, { name: 'The pasted table.txt', text }), how),
  });
  return (
    <Stack>
      <Textarea
        label="Cells from your spreadsheet"
        description="Copy them with their row of headings, and paste them here."
        rows={8}
        wrap="off"
        data-autofocus
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Problem error={paste.error} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" disabled={!text} onClick={() => paste.mutate('add')}>
          Add to the items
        </Button>
        <Button disabled={!text} onClick={() => paste.mutate('replace')}>
          Replace the items
        </Button>
      </Group>
    </Stack>
  );
}

export function BankControl({ path, label }: ControlProps): ReactNode {
  const { rows, error, fault, save } = useBank(path);
  const [dialog, setDialog] = useState<'table' | 'paste'>();
  const [page, setPage] = useState(1);
  const upload = useMutation({
    async mutationFn(file: File) {
      const [name, text] = Object.entries(await readFiles([file]))[0]!;
      save(withRowIds(await call(readBank, { name, text })));
    },
  });
  function onRows(pasted: BankRows, how: 'add' | 'replace'): void {
    save(withRowIds(how === 'add' ? [...(rows ?? []), ...pasted] : pasted));
    setDialog(undefined);
  }
  const pages = Math.max(1, Math.ceil((rows?.length ?? 0) / ROWS_PER_PAGE));
  return (
    <Panel
      boxed
      name={label}
      help="A table with a row for each item. Pages and prompts can insert its columns."
      fault={fault}
    >
      {rows && (
        <Text size="sm">
          {rows.length === 1 ? '1 item' : `${rows.length} items`}, with the columns{' '}
          {columnsOf(rows).join(', ')}.
        </Text>
      )}
      <Problem error={upload.error ?? (fault ? null : error)} />
      <Group gap="xs">
        <Button size="xs" disabled={!rows} onClick={() => setDialog('table')}>
          Edit the table
        </Button>
        <Button size="xs" variant="default" onClick={() => setDialog('paste')}>
          Paste from a spreadsheet
        </Button>
        <UploadButton
          accept={FILE_TYPES}
          onFiles={([file]) => upload.mutate(file)}
          size="xs"
          loading={upload.isPending}
        >
          Replace from a file
        </UploadButton>
      </Group>
      <Modal opened={dialog === 'paste'} onClose={() => setDialog(undefined)} title="Paste items" size="lg">
        <PasteForm onRows={onRows} />
      </Modal>
      <Modal
        opened={dialog === 'table'}
        onClose={() => setDialog(undefined)}
        title="Items of the bank"
        size="90rem"
      >
        <Stack gap="xs">
          <BankTable
            rows={rows ?? []}
            page={Math.min(page, pages)}
            fault={fault}
            onChange={save}
            onAdded={() => setPage(Infinity)}
          />
          <Pagination
            total={pages}
            value={Math.min(page, pages)}
            onChange={setPage}
            withControls={false}
            hideWithOnePage
          />
        </Stack>
      </Modal>
    </Panel>
  );
}
