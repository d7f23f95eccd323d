import { valueAt } from '../../../../shared/drafts/document.ts';
import { bankName, DRAFT_FILE } from '../../../../shared/drafts/names.ts';
import { isWithin, stepPathsIn } from '../../../../shared/drafts/pages.ts';
import type { Fault } from '../../../../shared/faults.ts';
import type { Path } from '../../../../shared/study/primitives.ts';

interface Part {
  title: string;
  description: string;
  keys: string[];
}

/** The parts of the editor. A key of the study that none of them lists is under Basics. */
export const PARTS = {
  basics: { title: 'Basics', description: 'How the study is named, and how people reach you.', keys: [] },
  arms: {
    title: 'Arms',
    description: 'People are assigned to arms at random. For a factorial design, add factors.',
    keys: ['perArm', 'arms', 'factors', 'stratify', 'quotas', 'assign'],
  },
  models: {
    title: 'Models and prompts',
    description: 'A persona is the partner in a chat.',
    keys: ['personas', 'screening', 'minReplySeconds', 'persuaders'],
  },
  pages: { title: 'Pages', description: 'What people see, in order.', keys: ['steps', 'media'] },
  outcomes: {
    title: 'Outcomes',
    description: 'What the report compares between arms.',
    keys: ['outcomes', 'analysis', 'merge', 'judged'],
  },
  recruiting: {
    title: 'Recruiting and pay',
    description: 'Where people come from, and what you pay them.',
    keys: ['recruit', 'pay', 'waves', 'limits'],
  },
} satisfies Record<string, Part>;
export type PartName = keyof typeof PARTS;

export function partOf(key: unknown): PartName {
  const [name = 'basics'] =
    Object.entries<Part>(PARTS).find(([, { keys }]) => keys.includes(String(key))) ?? [];
  return name as PartName;
}

/** Where the forms show a fault. One in a bank's file is shown at the bank. */
export function pathOfFault(data: unknown, { file, path }: Fault): Path {
  if (file === DRAFT_FILE) return path;
  const step = stepPathsIn(data).find((one) => bankName(String(valueAt(data, [...one, 'bank']))) === file);
  return step ? [...step, 'bank', ...path] : [];
}

/** The query of the editor's address that opens it at a path. */
export function queryFor(data: unknown, path: Path): string {
  const step = stepPathsIn(data).findLast((one) => isWithin(path, one));
  return `?${new URLSearchParams({ part: partOf(path[0]), ...(step && { page: step.slice(1).join('.') }) })}`;
}

/** Brings the control for a path into view, or the nearest one around it. */
export function reveal(path: Path): void {
  const around = path.map((_, depth) => path.slice(0, path.length - depth).join('.'));
  const element = around
    .map((one) => document.querySelector(`[data-path="${CSS.escape(one)}"]`))
    .find(Boolean);
  element?.scrollIntoView({ block: 'center' });
  element?.querySelector<HTMLElement>('input, textarea, select')?.focus({ preventScroll: true });
}
