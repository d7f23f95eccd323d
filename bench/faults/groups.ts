// The crashes once more, with pairs who are formed at a lobby step and then hold rounds, trios that take turns,
// and fours who talk freely beside a model.
import { group } from 'd3-array';
import type { ModelSettings } from '../../shared/model.ts';
import { type Study, studySchema } from '../../shared/study/study.ts';
import type { Database } from '../../server/db/connect.ts';
import { digest } from '../../server/secrets.ts';
import type { Storm } from './storm.ts';
import { FEE_PENCE } from './study.ts';
import { HIDDEN, type Witness } from './witness.ts';

const WAIT_SECONDS = 12;
const CLOCK_SECONDS = 15;
const TURNS = 2;
/** A restart, a lease and a sweep can lie between a limit and the moment at which it is acted on. */
const SLACK_SECONDS = 20;

export function groupStudy(model: ModelSettings, places: number): Study {
  const people = (count: number): object[] =>
    ['a', 'b', 'c', 'd'].slice(0, count).map((id) => ({ id, name: id }));
  const chat = (arm: string, ifSomeoneLeaves: string, more: object): object => ({
    id: arm,
    kind: 'chat',
    arms: [arm],
    minTurns: 0,
    maxTurns: TURNS,
    lobby: {
      waitMinutes: WAIT_SECONDS / 60,
      ifSomeoneLeaves,
      ...(ifSomeoneLeaves === 'model' && { standIn: 'guide' }),
    },
    ...more,
  });
  const rounds = Array.from({ length: TURNS }, () => ({ text: 'Write.', seconds: CLOCK_SECONDS }));
  return studySchema.parse({
    id: 'storm',
    arms: ['pair', 'trio', 'four'].map((id) => ({ id })),
    perArm: Math.floor(places / 3),
    personas: { guide: { ...model, prompt: `${HIDDEN} prompt`, timeoutSeconds: 3 } },
    pay: { currency: 'GBP', fee: FEE_PENCE / 100, minutes: 5 },
    steps: [
      { id: 'consent', kind: 'consent', text: 'Do you agree?' },
      { id: 'pairing', kind: 'lobby', for: 'pair', arms: ['pair'], waitMinutes: WAIT_SECONDS / 60 },
      chat('pair', 'model', { cast: people(2), turnPolicy: 'rounds', rounds }),
      chat('trio', 'replace', { cast: people(3), replyMinutes: CLOCK_SECONDS / 60 }),
      chat('four', 'go-on', {
        cast: [...people(4), { id: 'model', name: 'Model', persona: 'guide' }],
        turnPolicy: 'free',
        talkMinutes: CLOCK_SECONDS / 60,
      }),
      { id: 'debrief', kind: 'debrief', text: 'This was a test.' },
    ],
  });
}

interface Stored {
  browser: string;
  ending: string | null;
  earned: number;
  conversation: string | null;
  /** They talked with someone other than those whom the lobby step gave them. */
  changedGroup: boolean;
  /** Their longest wait at one step: until they were seated, or the step ended for them. */
  lobbySeconds: number | null;
  own: string[];
  /** Of their group, in order. */
  texts: (string | null)[];
}

const STORED = `
  with sat as (
    select seats.*, step, group_id from seats join conversations c on c.id = conversation_id
    where outcome is distinct from 'absent')
  select browsers[1] as browser, ending, s.conversation_id as conversation,
    (select coalesce(sum(amount), 0)::int from earnings where enrolment_id = e.id) as earned,
    (select max(extract(epoch from coalesce(sat.created_at, r.ended_at, e.ended_at) - r.started_at))::float8
      from route_steps r left join sat using (enrolment_id, step)
      where enrolment_id = e.id and step in (arm, 'pairing')) as "lobbySeconds",
    exists (select from sat where enrolment_id = e.id and step = 'pairing'
      and s.conversation_id is not null and conversation_id is distinct from s.group_id) as "changedGroup",
    array(select text from messages where author = e.id order by seq) as own,
    array(select text from messages where conversation_id = s.conversation_id order by seq) as texts
  from enrolments e left join sat s on s.enrolment_id = e.id and s.step = arm where run_id = $1`;

/** Each key names what went wrong if it is false. */
function checksOf(witness: Witness, stored: Stored): Record<string, boolean> {
  const isPaid = stored.ending === 'withdrew' || stored.earned === FEE_PENCE;
  return {
    'a message is lost or doubled': stored.own.join() === witness.sent.join(),
    "a message that was shown is not their group's": witness.shown.every(
      ({ seq, text }) => stored.texts[seq - 1] === text,
    ),
    'talked in another group than their own': !stored.changedGroup,
    'the wait for a group passed its limit': (stored.lobbySeconds ?? 0) < WAIT_SECONDS + SLACK_SECONDS,
    // The longest lawful wait is that of a trio's member while the other two each use all their time and are replaced.
    'a wait for the others passed its limit':
      witness.longestWaitMs / 1000 < 2 * (CLOCK_SECONDS + WAIT_SECONDS) + SLACK_SECONDS,
    'the exit is not the one stored': witness.exit?.exit === stored.ending,
    'the fee is not paid': isPaid,
  };
}

/** Where what a group's members were told differs from what the database holds. */
export async function compareGroups(
  { pool }: Database,
  { run, witnesses }: Storm,
): Promise<{ groups: number; violations: string[] }> {
  const { rows } = await pool.query<Stored>(STORED, [run.id]);
  const byBrowser = group(rows, ({ browser }) => browser);
  const violations = witnesses.flatMap((witness, index) => {
    const [stored, ...further] = byBrowser.get(digest(witness.secret)) ?? [];
    const checks = { ...(stored && checksOf(witness, stored)), 'sat in two groups': further.length === 0 };
    const failed = Object.entries(checks).flatMap(([complaint, holds]) => (holds ? [] : complaint));
    return [...witness.complaints, ...failed].map((complaint) => `Person ${index}: ${complaint}`);
  });
  return { groups: new Set(rows.flatMap(({ conversation }) => conversation ?? [])).size, violations };
}
