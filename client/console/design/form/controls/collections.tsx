import { Box, Button, Group, NativeSelect } from '@mantine/core';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { valueAt } from '../../../../../shared/drafts/document.ts';
import {
  blankOf,
  entryOf,
  type Field,
  isRecord,
  partsOf,
  shortKeyOf,
} from '../../../../../shared/drafts/fields.ts';
import { freshId } from '../../../../../shared/drafts/names.ts';
import { renameKey } from '../../../../../shared/drafts/rename.ts';
import { choiceLabel, entryName, nounOf, withArticle } from '../../../../../shared/drafts/words.ts';
import type { Path } from '../../../../../shared/study/primitives.ts';
import { choicesFor, fixedKeysOf } from '../choices.ts';
import { type ControlProps, indexOf, keyOf, useForm } from '../context.ts';
import { extrasFor } from '../extras.tsx';
import { AddButton, helpOf, MoveTools, Panel, RemoveTool, Tool } from '../parts.tsx';
import { GroupFields, isGroup, SharedNote } from './group.tsx';
import { TicksControl } from './picked.tsx';
import { LinesControl, NameInput } from './typed.tsx';
import { usePages } from './use-pages.tsx';

/** A control with tools beside it. */
function Row({ tools, children }: { tools: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Group gap={0} align="flex-start" justify="flex-end">
      <Box flex="1 1 12rem" miw={0}>
        {children}
      </Box>
      <Group gap={0} mt={28} wrap="nowrap">
        {tools}
      </Group>
    </Group>
  );
}

function ListEntry({ path, field }: { path: Path; field: Field }): ReactNode {
  const form = useForm();
  const [list, value] = [path.slice(0, -1), form.get(path)];
  const [noun, name, { copy, remove, Below }] = [nounOf(list), entryName(path, value), extrasFor(list)];
  function addCopy(): void {
    if (copy) return form.edit((file) => copy(file, path));
    const taken = form.entries(list).map((entry) => form.get([...entry, 'id']));
    const id = valueAt(value, ['id']);
    const copied = typeof id === 'string' ? { ...(value as object), id: freshId(id, taken, noun) } : value;
    form.edit((file) => file.insert(file.resolve(list), indexOf(path) + 1, copied));
  }
  const tools = (
    <>
      <MoveTools entry={path} noun={noun} />
      {isRecord(value) && (
        <Tool label={`Add a copy of the ${noun}`} onClick={addCopy}>
          <Copy size={16} />
        </Tool>
      )}
      <RemoveTool
        what={`the ${noun}`}
        onClick={() => (remove ? form.edit((file) => remove(file, path)) : form.set(path, undefined))}
      />
    </>
  );
  if (!isGroup({ field }, value)) {
    return (
      <Row tools={tools}>
        <form.Control path={path} field={field} label={name} />
      </Row>
    );
  }
  return (
    <div data-path={path.join('.')}>
      <Panel boxed name={name} fault={form.faultAt(path)} tools={tools}>
        <SharedNote path={path} />
        <GroupFields path={path} field={field} label={name} />
        {Below && <Below path={path} />}
      </Panel>
    </div>
  );
}

const ONE_LINE = ['label', 'text', 'id', 'value', 'number'];

export function ListControl(props: ControlProps): ReactNode {
  const { path, field, label } = props;
  const form = useForm();
  const entry = entryOf(field);
  const [entries, shortKey] = [form.entries(path), shortKeyOf(entry)];
  const values = entries.map(form.get);
  const { shown, pager, turnTo } = usePages(path, label);
  const choices = choicesFor(form, path, entry);
  if (choices) return <TicksControl {...props} choices={choices} />;
  if (ONE_LINE.includes(entry.control!)) return <LinesControl {...props} />;
  if (shortKey && partsOf(entry)[0]!.control === 'label' && !values.some(isRecord)) {
    return (
      <>
        <LinesControl {...props} />
        <Button
          variant="subtle"
          size="compact-xs"
          disabled={values.length === 0}
          onClick={() =>
            form.set(
              path,
              values.map((value) => ({ [shortKey]: String(value) })),
            )
          }
        >
          Add settings to each
        </Button>
      </>
    );
  }
  const [noun, { Footer }] = [nounOf(path), extrasFor(path)];
  function add(): void {
    form.append(path, blankOf(entry, noun, values));
    turnTo(entries.length);
  }
  return (
    <Panel name={label} help={helpOf(props)} fault={form.faultAt(path)}>
      <SharedNote path={path} />
      {pager}
      {shown.map((one) => (
        <ListEntry key={indexOf(one)} path={one} field={entry} />
      ))}
      {pager}
      <Group gap="xs">
        <AddButton onClick={add}>Add {withArticle(noun)}</AddButton>
        {Footer && <Footer path={path} />}
      </Group>
    </Panel>
  );
}

function MapEntry({ path, field, isFixed }: { path: Path; field: Field; isFixed: boolean }): ReactNode {
  const form = useForm();
  const [map, key] = [path.slice(0, -1), keyOf(path)];
  const noun = nounOf(map);
  const remove = <RemoveTool what={key} onClick={() => form.set(path, undefined)} />;
  if (isFixed) {
    return (
      <Row tools={remove}>
        <form.Control path={path} field={field} label={choiceLabel(key)} />
      </Row>
    );
  }
  const name = (
    <NameInput
      label={`Name of the ${noun}`}
      name={key}
      taken={form.entries(map).map(keyOf)}
      onRename={(next) => form.edit((file) => renameKey(file, path, next))}
    />
  );
  const isGroupOfKeys = isGroup({ field }, form.get(path));
  if (!isGroupOfKeys && field.control !== 'map') {
    return (
      <Row tools={remove}>
        <Group gap="xs" align="flex-start">
          <Box flex="1 1 7rem">{name}</Box>
          <Box flex="4 1 14rem">
            <form.Control path={path} field={field} label={choiceLabel(key)} />
          </Box>
        </Group>
      </Row>
    );
  }
  return (
    <div data-path={path.join('.')}>
      <Panel
        boxed
        name={`${choiceLabel(noun)}: ${key}`}
        fault={isGroupOfKeys ? form.faultAt(path) : undefined}
        tools={remove}
      >
        <Box maw={240}>{name}</Box>
        {isGroupOfKeys ? (
          <GroupFields path={path} field={field} label={key} />
        ) : (
          <form.Control path={path} field={field} label={`${choiceLabel(nounOf(path))}s`} />
        )}
      </Panel>
    </div>
  );
}

export function MapControl(props: ControlProps): ReactNode {
  const { path, field, label } = props;
  const form = useForm();
  const [entry, entries, fixed, noun] = [
    entryOf(field),
    form.entries(path),
    fixedKeysOf(path, field),
    nounOf(path),
  ];
  const used = entries.map(keyOf);
  const add = (key: string): void => form.set([...path, key], blankOf(entry));
  return (
    <Panel name={label} help={helpOf(props)} fault={form.faultAt(path)}>
      <SharedNote path={path} />
      {entries.map((one, index) => (
        <MapEntry key={index} path={one} field={entry} isFixed={fixed !== undefined} />
      ))}
      <Group>
        {fixed ? (
          <NativeSelect
            aria-label={`Add to ${label}`}
            size="xs"
            value=""
            data={[
              { value: '', label: 'Add…' },
              ...fixed
                .filter((key) => !used.includes(key))
                .map((key) => ({ value: key, label: choiceLabel(key) })),
            ]}
            onChange={({ target }) => add(target.value)}
          />
        ) : (
          <AddButton onClick={() => add(freshId(noun, used, 'entry'))}>Add {withArticle(noun)}</AddButton>
        )}
      </Group>
    </Panel>
  );
}
