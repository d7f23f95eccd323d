import { range } from 'd3-array';
import type { StudyFile } from '../../shared/study/study.ts';

type Step = Extract<StudyFile['steps'][number], { kind: 'survey' | 'chat' }>;

const rating = (id: string, text: string) => ({ id, type: 'likert', text }) as const;

function studyOf(id: string, steps: StudyFile['steps'], more: Partial<StudyFile> = {}): StudyFile {
  return {
    id,
    arms: [
      { id: 'first', persona: 'guide', control: true },
      { id: 'second', persona: 'guide' },
    ],
    perArm: 100_000,
    personas: { guide: { model: 'scripted:bench', prompt: 'Persuade.' } },
    minReplySeconds: 0,
    steps: [
      { id: 'consent', kind: 'consent', text: 'Do you agree?' },
      ...steps,
      { id: 'debrief', kind: 'debrief', text: 'It was a test.' },
    ],
    outcomes: [
      { id: 'agreement', type: 'shift', from: 'after.agree', baseline: 'before.agree', primary: true },
    ],
    ...more,
  };
}

function exchange(topic: string): Step[] {
  return [
    { id: 'before', kind: 'survey', items: [rating('agree', topic)] },
    { id: 'chat', kind: 'chat', minTurns: 1, maxTurns: 1 },
    { id: 'after', kind: 'survey', items: [rating('agree', topic)] },
  ];
}

export const plainStudy = (id: string): StudyFile => studyOf(id, exchange('I agree.'));

/** For each thing that can grow, its usual number and a study with so many. */
export const DESIGNS: Record<string, [usual: number, studyWith: (count: number) => StudyFile]> = {
  arms: [
    30,
    (count) =>
      studyOf(`arms-${count}`, exchange('I agree.'), {
        arms: [{ id: 'control', persona: 'guide', control: true, vars: { way: 'Any' } }],
        factors: [
          {
            id: 'way',
            levels: range(10).map((at) => ({ id: `w${at}`, persona: 'guide', vars: { way: `Way ${at}` } })),
          },
          { id: 'size', levels: range(count / 10).map((at) => ({ id: `s${at}` })) },
        ],
        perArm: 1000,
        personas: { guide: { model: 'scripted:bench', prompt: 'Persuade by {{arm.way}}.' } },
      }),
  ],
  issues: [
    70,
    (count) => {
      const bank = range(count).map((at) => ({
        id: `issue-${at}`,
        text: `Statement ${at}. ${'Some words. '.repeat(20)}`,
      }));
      const steps: StudyFile['steps'] = [
        { id: 'issues', kind: 'repeat', bank, sample: 3, steps: exchange('{{item.text}}') },
      ];
      const study = studyOf(`issues-${count}`, steps);
      return { ...study, outcomes: study.outcomes!.map((outcome) => ({ ...outcome, byItem: true })) };
    },
  ],
  questions: [
    30,
    (count) => {
      const items = range(count).map((at) => rating(`q${at}`, `Statement ${at} describes me well.`));
      // A page holds at most 200.
      const pages = [items.slice(0, 200), items.slice(200)].filter(({ length }) => length > 0);
      const form = pages.map((own, at) => ({ id: `form-${at}`, kind: 'survey' as const, items: own }));
      return studyOf(`questions-${count}`, [...form, ...exchange('I agree.')]);
    },
  ],
};
