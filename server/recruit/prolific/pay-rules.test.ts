import fc from 'fast-check';
import { expect, test } from 'vitest';
import { feeOwed } from '../../../shared/study/fees.ts';
import type { StudyFile } from '../../../shared/study/study.ts';
import { preflight } from '../../launch/preflight.ts';
import { freeze, thaw } from '../../runs/freeze.ts';
import { CHAT, CONSENT, DEBRIEF, makeStudy, useLab } from '../../testing/lab.ts';
import { breachesOfPayRules } from './pay-rules.ts';

const lab = useLab();

function screener(type: 'eligibility' | 'attention' = 'eligibility') {
  const check = { type, accept: ['Yes'], onFail: 'screen-out' as const };
  return {
    id: 'screener',
    kind: 'survey' as const,
    items: [{ id: 'drives', type: 'choice' as const, text: 'Do you drive?', options: ['Yes', 'No'], check }],
  };
}

const EARLY = [CONSENT, screener(), CHAT, DEBRIEF];
const LATE = [CONSENT, CHAT, screener(), DEBRIEF];
const INATTENTIVE = [CONSENT, screener('attention'), CHAT, DEBRIEF];
const FOLLOW_UP = [
  CONSENT,
  CHAT,
  DEBRIEF,
  { ...CONSENT, id: 'again', wave: 2 },
  { ...DEBRIEF, id: 'bye', wave: 2 },
];

const studyOf = (steps: StudyFile['steps'], pay: Partial<StudyFile['pay']> = {}) =>
  makeStudy({
    steps,
    recruit: { platform: 'prolific' },
    pay: { currency: 'GBP', fee: 6, minutes: 30, ...pay },
  });

test.each([
  ['in the first minute', EARLY, 0.2],
  ['after the chat', LATE, 6],
  [
    'in a shuffled block',
    [CONSENT, { id: 'mix', kind: 'block' as const, shuffle: true, steps: [screener(), CHAT] }, DEBRIEF],
    6,
  ],
  ['by one attention check', INATTENTIVE, 6],
])('someone who is screened out %s is paid for their work by default', async (_when, steps, amount) => {
  expect((await studyOf(steps)).pay?.endings).toEqual({ 'screened-out': amount });
});

test('a run that was frozen with no pay for a screen-out keeps those terms', async () => {
  const study = await studyOf(LATE);
  const { pay } = thaw(freeze({ ...study, pay: { ...study.pay!, endings: {} } }).source);
  expect(feeOwed(pay!, 1, 'participant', 'screened-out')).toBe(0);
  expect((await studyOf([CONSENT, CHAT, DEBRIEF])).pay?.endings).toEqual({});
});

test.each([
  [EARLY, { fee: 1 }, 'Raise pay.fee to £3.00'],
  [EARLY, { currency: 'USD', fee: 3.99 }, 'Raise pay.fee to $4.00'],
  [FOLLOW_UP, { followUpFee: 0.5, followUpMinutes: 10 }, 'Raise pay.followUpFee to £1.00'],
  [LATE, { endings: { 'screened-out': 0.5 } }, 'Raise pay.endings.screened-out to £3.00'],
  [INATTENTIVE, { endings: { 'screened-out': 3 } }, 'One failed attention check'],
  [EARLY, { endings: { 'technical-failure': 0 } }, 'did nothing wrong'],
])('the pre-flight list stops a launch that underpays (%#)', async (steps, pay, advice) => {
  const options = { wave: 1, origin: lab.server.origin, allowScripted: true };
  const { ready, checks } = await preflight(lab.db, await studyOf(steps, pay), options);
  expect(ready).toBe(false);
  expect(checks).toContainEqual(
    expect.objectContaining({ id: 'pay', status: 'fail', details: [expect.stringContaining(advice)] }),
  );
});

test('wherever the fee meets the rules, so do the defaults', async () => {
  const cases = [
    fc.constantFrom(EARLY, LATE, INATTENTIVE),
    fc.integer({ min: 1, max: 90 }),
    fc.nat(500),
  ] as const;
  await fc.assert(
    fc.asyncProperty(...cases, async (steps, minutes, extra) => {
      const study = await studyOf(steps, { minutes, fee: (10 * minutes + extra) / 100 });
      expect(breachesOfPayRules(study, 1)).toEqual([]);
    }),
    { seed: 1, numRuns: 30 },
  );
});
