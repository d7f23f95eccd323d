import { Text } from '@mantine/core';
import type { ComponentType, ReactNode } from 'react';
import { z } from 'zod';
import { setPersona } from '../../../../../shared/drafts/arms.ts';
import { type Control as ControlName, isRecord } from '../../../../../shared/drafts/fields.ts';
import { stepPathsIn } from '../../../../../shared/drafts/pages.ts';
import { renameId } from '../../../../../shared/drafts/rename.ts';
import { BankControl } from '../../banks/bank-control.tsx';
import { choicesFor } from '../choices.ts';
import { type ControlProps, keyOf, useForm } from '../context.ts';
import classes from '../form.module.css';
import { ListControl, MapControl } from './collections.tsx';
import { GroupControl, isGroup, SharedNote, TupleControl } from './group.tsx';
import { ModelControl } from './model.tsx';
import { FlagControl, SelectControl } from './picked.tsx';
import { labelling, NameInput, NumberControl, ProseControl, TextControl } from './typed.tsx';
import { UnionFields } from './union.tsx';

/** An entry's own id, as against one that refers to something else. */
function IdControl(props: ControlProps): ReactNode {
  const { path } = props;
  const form = useForm();
  if (path.at(-1) !== 'id') return <TextControl {...props} />;
  const siblings = path.at(-3) === 'steps' ? stepPathsIn(form.get([])) : form.entries(path.slice(0, -2));
  const labels = labelling(props);
  const purpose =
    path.length === 1
      ? 'Launching replaces any run with this name, and takes over its link.'
      : 'Its name in the exported data.';
  return (
    <NameInput
      {...labels}
      description={labels.description ?? purpose}
      name={form.text(path)}
      error={form.faultWithin(path)}
      taken={siblings.map((sibling) => form.get([...sibling, 'id']))}
      onRename={(id) => form.edit((file) => renameId(file, path, id))}
    />
  );
}

function PickedControl(props: ControlProps): ReactNode {
  const { path, field } = props;
  const form = useForm();
  const givesPersona = keyOf(path) === 'persona' && (path[0] === 'arms' || path[0] === 'factors');
  const give = (persona: unknown): void =>
    form.edit((file) => setPersona(file, path.slice(0, -1), persona as string | undefined));
  return (
    <SelectControl
      {...props}
      choices={choicesFor(form, path, field) ?? []}
      onPick={givesPersona ? give : undefined}
    />
  );
}

export const CONTROLS: Record<ControlName, ComponentType<ControlProps>> = {
  text: TextControl,
  value: TextControl,
  prose: ProseControl,
  label: ProseControl,
  id: IdControl,
  number: NumberControl,
  flag: FlagControl,
  choice: PickedControl,
  measure: PickedControl,
  model: ModelControl,
  bank: BankControl,
  list: ListControl,
  tuple: TupleControl,
  map: MapControl,
  object: GroupControl,
  condition: GroupControl,
  union: UnionFields,
};

function NoControl({ label }: ControlProps): ReactNode {
  return <Text size="sm">{label} can be changed in the YAML tab.</Text>;
}

const NARROW = ['text', 'value', 'id', 'number', 'choice'];
/** A text that may be longer than this needs more than one line. */
const LINE_LENGTH = 500;

/** The control that a field's schema calls for. */
export function Control(props: ControlProps): ReactNode {
  const { path, field } = props;
  const form = useForm();
  const value = form.get(path);
  // Left unset, a flag without a default means something else than either yes or no.
  const isPicked =
    field.control === 'flag'
      ? field.optional && field.byDefault === undefined
      : choicesFor(form, path, field) !== undefined;
  const isLong =
    field.schema instanceof z.ZodString &&
    field.control === 'text' &&
    Number(field.schema.maxLength) > LINE_LENGTH;
  const name = isPicked ? 'choice' : isLong ? 'prose' : isGroup(props, value) ? 'object' : field.control;
  const Own = name ? CONTROLS[name] : NoControl;
  const isNarrow =
    (NARROW.includes(name!) && field.control !== 'measure') ||
    (name === 'label' && typeof path.at(-1) === 'number') ||
    (name === 'prose' && /^(arms|factors)\b.*,label$/.test(path.join()));
  return (
    <div className={isNarrow ? undefined : classes.wide} data-path={path.join('.')}>
      <Own {...props} />
      {!isRecord(value) && !Array.isArray(value) && <SharedNote path={path} />}
    </div>
  );
}
