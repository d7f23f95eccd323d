import { ACTIONS, type Closure, type GateRecord } from '../../../shared/evaluation/gate-record.ts';
import { gateNotices, SUITE_COLUMNS, suiteCells } from '../../../shared/evaluation/wording.ts';
import { textTable } from '../../report/terminal.ts';

export function gateText(record: GateRecord, closures: readonly Closure[] = []): string {
  const lines = record.suites.map((suite) => ({
    cells: [suite.id, suite.verdict, ...suiteCells(suite)],
    notes: [...(suite.verdict === 'PASS' ? [] : suite.reasons), ...suite.notes],
  }));
  return [
    `${record.verdict}: ${record.release} against ${record.compareAgainst}`,
    ...gateNotices(record),
    '',
    ...textTable(['Suite', 'Verdict', ...SUITE_COLUMNS], lines),
    ...closures.map(
      ({ suite, owner, action, reason, closedAt }) =>
        `${suite} was closed on ${closedAt.slice(0, 10)}. Owner: ${owner}. Action: ${ACTIONS[action]}. ${reason}`,
    ),
    `Hash of the models and settings (tuple): ${record.hashes.tuple}`,
  ].join('\n');
}
