import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { yaml } from '@codemirror/lang-yaml';
import { type Diagnostic, linter, lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { useComputedColorScheme } from '@mantine/core';
import CodeMirror from '@uiw/react-codemirror';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { Fault } from '../../../../shared/faults.ts';
import { type Schema, suggestionsAt } from './suggestions.ts';

interface Props {
  source: string;
  onChange: (source: string) => void;
  /** Undefined while the server has not seen this text. The marks shown then move with the edits. */
  faults: Fault[] | undefined;
  schema: Schema | undefined;
  /** A new object moves the cursor to its line. */
  goTo: { line: number } | undefined;
}

const SETUP = { autocompletion: false, highlightActiveLine: false, foldGutter: false };

const LOOK = EditorView.theme({
  '&': { fontSize: '12.5px' },
  '.cm-scroller': { fontFamily: 'var(--mantine-font-family-monospace)' },
  '.cm-gutters': { color: 'var(--mantine-color-dimmed) !important' },
});

function completeFrom(schema: Schema): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\w-]*/);
    if (!word || (word.text.replace('-', '') === '' && !context.explicit)) return null;
    const options = suggestionsAt(context.state.doc.toString(), word.from, word.to, schema);
    return { from: word.from, options, validFor: /^[\w-]*$/ };
  };
}

function lineOf({ state: { doc } }: EditorView, line: number): { from: number; to: number } {
  return doc.line(Math.max(1, Math.min(line, doc.lines)));
}

function diagnosticOf(view: EditorView, { line, column, problem, mend }: Fault): Diagnostic {
  const { from, to } = lineOf(view, line);
  return { from: Math.min(from + column - 1, to), to, severity: 'error', message: `${problem} ${mend}` };
}

export default function Editor({ source, onChange, faults, schema, goTo }: Props): ReactElement {
  const [view, setView] = useState<EditorView>();
  const extensions = useMemo(
    () => [
      yaml(),
      // Without a linter of its own, the editor drops its underlines whenever it is configured again.
      linter(null),
      lintGutter(),
      autocompletion({ override: schema ? [completeFrom(schema)] : [] }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'The study as YAML', tabindex: '0' }),
      LOOK,
    ],
    [schema],
  );
  useEffect(() => {
    if (view && faults)
      view.dispatch(
        setDiagnostics(
          view.state,
          faults.map((fault) => diagnosticOf(view, fault)),
        ),
      );
  }, [view, faults]);
  useEffect(() => {
    if (!view || !goTo) return;
    const { from } = lineOf(view, goTo.line);
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    view.focus();
  }, [view, goTo]);

  return (
    <CodeMirror
      value={source}
      onChange={onChange}
      onCreateEditor={setView}
      extensions={extensions}
      theme={useComputedColorScheme()}
      height="max(24rem, 100dvh - 15rem)"
      basicSetup={SETUP}
      indentWithTab={false}
    />
  );
}
