import { Button, Group, Menu, Paper, Stack, Text } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type DragEvent, Fragment, type KeyboardEvent, type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { blankOf, type Field, fieldOf, partsOf, tagValueOf } from '../../../../shared/drafts/fields.ts';
import { freshStepId, isWithin } from '../../../../shared/drafts/pages.ts';
import { addWave, removeWave, waveOf } from '../../../../shared/drafts/waves.ts';
import { choiceLabel, conditionText } from '../../../../shared/drafts/words.ts';
import { entrySchema } from '../../../../shared/steps/block.ts';
import type { Path } from '../../../../shared/study/primitives.ts';
import { indexOf, useForm } from '../form/context.ts';
import { Fault, RemoveTool } from '../form/parts.tsx';
import { pathOfFault } from '../form/places.ts';
import { pageQuery, useMoves } from './moves.ts';
import classes from './pages.module.css';

export const ENTRY = fieldOf(entrySchema);
const DRAGGED = 'application/x-suasion-step';

function Row({ step, isOpen }: { step: Path; isOpen: boolean }): ReactNode {
  const form = useForm();
  const moves = useMoves();
  const [drop, setDrop] = useState<'before' | 'after'>();
  const at = (key: string): Path => [...step, key];
  const arms = form.entries(at('arms')).map(form.text);
  const notes = [
    choiceLabel(form.text(at('kind'))),
    arms.length > 0 && `only ${arms.join(', ')}`,
    form.get(at('role')) === 'persuader' && 'for persuaders',
    form.get(at('showIf')) !== undefined && `if ${conditionText(form.get(at('showIf')))}`,
    moves.holdsSteps(step) && form.get(at('shuffle')) === true && 'in random order',
    form.text(at('pick')) && `${form.text(at('pick'))} at random`,
  ];
  const isFaulty = form.draft.saved.faults.some((fault) => isWithin(pathOfFault(form.get([]), fault), step));
  const sideOf = ({ currentTarget, clientY }: DragEvent): 'before' | 'after' => {
    const { top, height } = currentTarget.getBoundingClientRect();
    return clientY < top + height / 2 ? 'before' : 'after';
  };
  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(DRAGGED)) return;
    event.preventDefault();
    setDrop(sideOf(event));
  }
  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setDrop(undefined);
    const dragged = JSON.parse(event.dataTransfer.getData(DRAGGED)) as Path;
    moves.move(dragged, sideOf(event) === 'before' ? step : moves.below(step), step);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (!event.altKey || (event.key !== 'ArrowUp' && event.key !== 'ArrowDown')) return;
    event.preventDefault();
    moves.nudge(step, event.key === 'ArrowUp' ? -1 : 1)?.();
    // The row is drawn anew in its new place.
    const id = CSS.escape(form.text(at('id')));
    requestAnimationFrame(() => document.querySelector<HTMLElement>(`[data-step="${id}"]`)?.focus());
  }
  return (
    <Link
      to={pageQuery(step)}
      className={classes.row}
      aria-current={isOpen ? 'true' : undefined}
      aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
      data-step={form.text(at('id'))}
      data-drop={drop}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, JSON.stringify(step))}
      onDragLeave={() => setDrop(undefined)}
      {...{ onDragOver, onDrop, onKeyDown }}
    >
      <Text size="sm" fw={550} lh={1.3}>
        {form.text(at('title')) || form.text(at('id')) || 'Untitled'}
      </Text>
      <Text size="xs" c="dimmed">
        {notes.filter(Boolean).join(' · ')}
      </Text>
      {isFaulty && (
        <Text size="xs" c="red.8" fw={600}>
          Needs fixing
        </Text>
      )}
    </Link>
  );
}

function Rows({ steps, open }: { steps: Path[]; open: Path | undefined }): ReactNode {
  const form = useForm();
  return (
    <ol className={classes.list}>
      {steps.map((step) => (
        <li key={indexOf(step)}>
          <Row step={step} isOpen={step.join() === open?.join()} />
          {form.entries([...step, 'steps']).length > 0 && (
            <Rows steps={form.entries([...step, 'steps'])} open={open} />
          )}
        </li>
      ))}
    </ol>
  );
}

/** A new page goes below the open one, but never below the debrief unless it is moved there. */
function AddPage({ open }: { open: Path | undefined }): ReactNode {
  const form = useForm();
  const moves = useMoves();
  function add(kind: Field): void {
    const to = !open ? ['steps', 0] : form.get([...open, 'kind']) === 'debrief' ? open : moves.below(open);
    const wave = open && to.length === 2 ? form.get([...open, 'wave']) : undefined;
    const blank = blankOf(kind) as object;
    form.edit((file) => {
      const id = freshStepId(file, tagValueOf(kind, 'kind'));
      file.insert(to.slice(0, -1), indexOf(to), { ...blank, id, wave });
    });
    moves.open(to);
  }
  const kinds = partsOf(ENTRY).map((kind) => ({ kind, label: choiceLabel(tagValueOf(kind, 'kind')) }));
  return (
    <Menu withInitialFocusPlaceholder={false} position="bottom-start">
      <Menu.Target>
        <Button size="xs" leftSection={<Plus size={14} />}>
          Add a page
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {kinds
          .toSorted((a, b) => a.label.localeCompare(b.label))
          .map(({ kind, label }) => (
            <Menu.Item key={label} onClick={() => add(kind)}>
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function Outline({ open }: { open: Path | undefined }): ReactNode {
  const form = useForm();
  const steps = form.entries(['steps']);
  const waves = [...new Set(steps.map((step) => waveOf(form.get(step))))].toSorted((a, b) => a - b);
  return (
    <Paper component="nav" aria-label="Outline" withBorder p="xs">
      <Stack gap={6}>
        {waves.map((wave) => (
          <Fragment key={wave}>
            {waves.length > 1 && (
              <Group justify="space-between" ps={8} mih={28}>
                <Text size="xs" fw={700} c="dimmed">
                  Wave {wave}
                </Text>
                {wave === waves.at(-1) && (
                  <RemoveTool
                    what={`wave ${wave}`}
                    onClick={() => form.edit((file) => removeWave(file, wave))}
                  />
                )}
              </Group>
            )}
            <Rows steps={steps.filter((step) => waveOf(form.get(step)) === wave)} open={open} />
          </Fragment>
        ))}
        <Fault>{form.faultAt(['steps'])}</Fault>
        <AddPage open={open} />
        <Button variant="default" size="xs" onClick={() => form.edit(addWave)}>
          Add a follow-up wave
        </Button>
        <Text size="xs" c="dimmed" visibleFrom="sm">
          To move a page, drag it, or press Alt with ↑ or ↓.
        </Text>
      </Stack>
    </Paper>
  );
}
