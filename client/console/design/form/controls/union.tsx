import { Button, NativeSelect, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  blankOf,
  type Field,
  formIndexOf,
  isImplied,
  isRecord,
  keysOf,
  partsOf,
  shortKeyOf,
  tagOf,
  tagValueOf,
} from '../../../../../shared/drafts/fields.ts';
import { choiceLabel, labelOf } from '../../../../../shared/drafts/words.ts';
import type { Path } from '../../../../../shared/study/primitives.ts';
import { type ControlProps, keyOf, useForm } from '../context.ts';
import { Fields } from './fields.tsx';

const PLAIN_FORMS: Partial<Record<string, string>> = {
  flag: 'Yes or no',
  number: 'A number',
  list: 'A list',
  tuple: 'A list',
};

/** An untagged form is known by a key that it implies, or else by the first that it needs. */
function nameOf(form: Field, tag: string | undefined): string {
  if (tag) return choiceLabel(tagValueOf(form, tag));
  const keys = Object.entries(keysOf(form));
  const implied = keys.find(([, inner]) => isImplied(inner))?.[1];
  if (implied) return choiceLabel(implied.byDefault as string);
  const [key] = keys.find(([, { optional }]) => !optional) ?? keys[0] ?? [];
  return form.title ?? (key ? labelOf([key]) : (PLAIN_FORMS[form.control!] ?? 'A text'));
}

/** Whether a key means the same in two forms. A slider's labels are not a scale's, nor its `min` a choice's. */
function carriesOver(from: Field | undefined, to: Field): boolean {
  if (!from || from.control !== to.control) return false;
  return from.schema.def === to.schema.def || (to.control !== 'number' && to.control !== 'choice');
}

/** Which of its forms a value takes. Changing back brings back what the other form had no place for. */
function FormPicker({ path, field, label }: ControlProps): ReactNode {
  const form = useForm();
  const [forms, tag, value] = [partsOf(field), tagOf(field), form.get(path)];
  const index = value === undefined ? -1 : formIndexOf(field, value);
  const shelfKey = (at: number): string =>
    [...form.file.resolve(path), form.text([...path, 'id']), at].join();
  function change(next: number): void {
    form.shelf.set(shelfKey(index), value);
    const wanted = forms[next];
    if (!wanted) return form.set(path, undefined);
    const start = form.shelf.get(shelfKey(next)) ?? blankOf(wanted);
    if (!isRecord(start) || !isRecord(value)) return form.set(path, start);
    const old = forms[index] && keysOf(forms[index]);
    const kept = Object.entries(keysOf(wanted))
      .filter(([key, inner]) => (old ? carriesOver(old[key], inner) : key !== tag))
      .filter(([key, inner]) => inner.optional || value[key] !== undefined);
    form.set(path, { ...start, ...Object.fromEntries(kept.map(([key]) => [key, value[key]])) });
  }
  const options = forms.map((one, at) => ({ value: String(at), label: nameOf(one, tag) }));
  const none = { value: '-1', label: field.optional ? 'Not set' : 'Choose…' };
  return (
    <NativeSelect
      label={label}
      data={index < 0 || (field.optional && !isRecord(value)) ? [none, ...options] : options}
      value={String(index)}
      error={tag && form.faultAt([...path, tag])}
      onChange={({ target }) => change(Number(target.value))}
    />
  );
}

/** A bare value, which can be given the further settings of its long form. */
function ShortForm({ path, field, label, shortKey }: ControlProps & { shortKey: string }): ReactNode {
  const form = useForm();
  const short = { ...partsOf(field)[0]!, optional: field.optional, description: field.description };
  return (
    <Stack gap={2}>
      <form.Control path={path} field={short} label={label} />
      {form.get(path) !== undefined && (
        <Button
          variant="subtle"
          size="compact-xs"
          me="auto"
          onClick={() => form.set(path, { [shortKey]: form.get(path) })}
        >
          Add settings
        </Button>
      )}
    </Stack>
  );
}

interface UnionProps extends ControlProps {
  only?: (key: string) => boolean;
}

/** The controls of the form that a value takes, with the choice of form among them. */
export function UnionFields({ only, ...props }: UnionProps): ReactNode {
  const { path, field, label } = props;
  const form = useForm();
  const [value, tag, shortKey] = [form.get(path), tagOf(field), shortKeyOf(field)];
  if (shortKey && !isRecord(value)) return <ShortForm {...props} shortKey={shortKey} />;
  const taken = value === undefined ? undefined : partsOf(field)[formIndexOf(field, value)];
  if (shortKey) return <Fields path={path} field={taken!} />;
  const tagPath: Path = [...path, tag ?? 'kind'];
  const picker = <FormPicker {...props} label={tag || isRecord(value) ? labelOf(tagPath) : label} />;
  if (taken && tag)
    return (
      <Fields
        key={keyOf(path) + tagValueOf(taken, tag)}
        path={path}
        field={taken}
        only={only}
        instead={{ [tag]: picker }}
      />
    );
  return (
    <Stack gap="xs">
      {picker}
      {taken?.control === 'object' && <Fields path={path} field={taken} only={only} />}
      {taken && taken.control !== 'object' && (
        <form.Control path={path} field={taken} label={nameOf(taken, tag)} />
      )}
    </Stack>
  );
}
