import { sum } from 'd3-array';
import { DELIVERY_FLAGS, MESSAGE_FLAGS } from '../../shared/message-flags.ts';
import type { BalanceTest, Flow } from '../../shared/results.ts';
import { ALPHA } from '../stats/distributions.ts';
import { formatP } from '../stats/format.ts';
import { figure } from './plots/figure.ts';
import { flowDiagram, type Stage } from './plots/flow-diagram.ts';
import { chatLengthTable, samplePart } from './description.ts';
import type { Content } from './html.ts';
import { inWords, type Setting } from './numbers.ts';
import { details, notes, table } from './parts.ts';

const MOST_BRANCHES = 12;

const REASONS: Record<string, string> = {
  'no-consent': 'did not consent',
  full: 'found the study full',
  'wrong-device': 'used a device that is not allowed',
  ineligible: 'not eligible',
  'technical-failure': 'had a technical failure',
  'in-progress': 'still taking part',
  erased: 'erased their data',
  'no-partner': 'found no partner',
  released: 'released by a researcher',
};

function reasonsIn(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([id, count]) =>
    count > 0 ? `${count} ${REASONS[id] ?? inWords(id)}` : [],
  );
}

function lostStage(title: string, counts: Record<string, number>): Stage | undefined {
  const total = sum(Object.values(counts));
  return total > 0 ? { title: `${total} ${title}`, lines: reasonsIn(counts) } : undefined;
}

export function balanceTable(caption: string, tests: [question: string, test: BalanceTest][]): Content {
  const done = tests.filter(([, { p }]) => p !== null);
  return [
    table({
      caption,
      head: ['Question', 'Group', 'Answer', 'Test', 'p'],
      rows: done.map(([question, { group, test, statistic, df, p }]) => [
        question,
        group,
        p! < ALPHA ? 'Yes' : 'No evidence',
        test === 'fisher' ? "Fisher's exact" : `χ²(${df}) = ${statistic?.toFixed(2)}`,
        formatP(p),
      ]),
    }),
    notes(tests.flatMap(([question, test]) => test.notes.map((note) => `${question} ${note}`))),
  ];
}

function diagramOf(flow: Flow, { armName, results, stamp }: Setting): Content {
  const assigned = sum(flow.arms, (arm) => arm.assigned);
  const fits = flow.arms.length <= MOST_BRANCHES;
  const plot = flowDiagram({
    trunk: [
      { stage: { title: `${flow.arrived} arrived` }, lost: lostStage('did not enrol', flow.turnedAway) },
      { stage: { title: `${flow.consented} consented` }, lost: lostStage('without an arm', flow.unassigned) },
      {
        stage: {
          title: `${assigned} assigned${flow.arms.length > 1 && !flow.assignedFrom ? ' at random' : ''}`,
        },
      },
    ],
    branches: (fits ? flow.arms : []).map((arm) => [
      { title: armName(arm.arm), lines: [`${arm.assigned} assigned`] },
      {
        title: `${arm.completed} completed`,
        lines: [
          ...reasonsIn(arm.unfinished),
          ...(arm.excluded > 0
            ? [`${arm.excluded} of the ${arm.assigned} excluded in the second analysis`]
            : []),
        ],
      },
    ]),
  });
  const caption = `How people passed through the study.${fits ? '' : ' The table gives each arm.'}`;
  return figure({ name: `${results.study?.id}-flow`, caption, plot, stamp });
}

function repliesTable({ arms }: Flow, { armName }: Setting): Content {
  const flags = DELIVERY_FLAGS.filter((flag) => arms.some(({ replies }) => replies?.[flag]));
  if (flags.length === 0)
    return (
      arms.some(({ replies }) => replies) && notes(['No reply was changed, withheld or asked for again.'])
    );
  return table({
    caption: 'Replies that were changed, withheld or asked for again',
    head: ['Arm', 'All replies', ...flags.map((flag) => MESSAGE_FLAGS[flag])],
    rows: arms.map(({ arm, replies }) => [
      armName(arm),
      ...['total', ...flags].map((key) => replies?.[key] ?? 0),
    ]),
  });
}

export function flowBody(flow: Flow, setting: Setting): Content {
  const { armName } = setting;
  const { description } = setting.results;
  const incidents = ['skippedChats', 'refusals', 'failures', 'withheld'] as const;
  return [
    (setting.results.run?.ids.length ?? 0) > 1 &&
      notes(['These counts are of the first wave. For a follow-up, each outcome says how many answered.']),
    description && samplePart(description, setting),
    diagramOf(flow, setting),
    details('Tables: people, chat length, changed replies and exclusions', [
      table({
        caption: 'People in each arm',
        head: [
          'Arm',
          'Assigned',
          'Completed',
          'Left a chat early',
          'Model refused',
          'Model failed',
          'Had text withheld',
          'Did not finish',
        ],
        rows: flow.arms.map((arm) => [
          armName(arm.arm),
          arm.assigned,
          arm.completed,
          ...incidents.map((key) => arm[key]),
          flow.arms.length > MOST_BRANCHES && reasonsIn(arm.unfinished).join(', '),
        ]),
      }),
      description && chatLengthTable(description, setting),
      repliesTable(flow, setting),
      flow.exclusions.length > 0 &&
        table({
          caption: 'Planned exclusions, which apply to the second analysis only',
          head: ['Arm', ...flow.exclusions.map(({ reason }) => reason), 'Any of these'],
          rows: flow.arms.map((arm) => [
            armName(arm.arm),
            ...flow.exclusions.map(({ id }) => arm.exclusions[id] ?? 0),
            flow.exclusions.length > 1 && arm.excluded,
          ]),
        }),
      notes(flow.exclusions.flatMap(({ caveat }) => caveat ?? [])),
      flow.arms.length > 1 &&
        balanceTable('Checks on attrition and allocation', [
          ...flow.attrition.map((test): [string, BalanceTest] => ['Did some arms lose more people?', test]),
          ["Do the arms' sizes depart from the plan?", flow.allocation],
        ]),
    ]),
  ];
}
