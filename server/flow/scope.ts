import { withAddresses } from '../../shared/media/embeds.ts';
import { formatMoney } from '../../shared/money.ts';
import { createRandom, type Random } from '../../shared/random.ts';
import type { ValuesOf } from '../../shared/study/conditions/conditions.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { measuresFromLink } from '../../shared/study/link.ts';
import type { Measure } from '../../shared/study/measures.ts';
import { repeatsOf } from '../../shared/study/outline.ts';
import { escapeMarkdown, fill, type Lookup } from '../../shared/study/template.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import { feeOwed, minutesOf } from '../../shared/study/fees.ts';
import { roundValues } from '../study/round-values.ts';
import { drawnMeasures } from './route/rounds.ts';

/** As much of an enrolment as its texts depend on. */
export type Reader = Pick<Enrolment, 'pseudonym' | 'role' | 'arm' | 'draws'> &
  Partial<Pick<Enrolment, 'link'>>;

/** What a step instance's texts mean for one person. */
export interface Scope {
  /** The bank item of this round, or null outside a repeat. */
  item: string | null;
  /**
   * Fills placeholders. `quote` makes the person's own words safe where they land.
   * Without it the text is Markdown for a page, and the files that it names get their addresses.
   */
  fill<T>(value: T, quote?: (text: string) => string): T;
  /** For conditions. */
  valuesOf: ValuesOf;
  /** One scope for each round of a repeat. */
  rounds(repeatId: string): Scope[];
  /** The same draws each time that this person meets this step instance. */
  random(purpose: string): Random;
}

/** The placeholders that are the same for everyone, and so may stand in the consent form. */
export function studyValues(run: Pick<Run, 'study' | 'wave'>, role: Reader['role']): Lookup {
  const { title, contact, pay, language, limits } = run.study;
  return (name) => {
    if (name === 'study.title') return title;
    if (name === 'study.contact') return contact ?? 'the research team';
    if (name === 'study.idleMinutes') return String(limits.idleMinutes);
    if (pay && name === 'pay.minutes') return String(minutesOf(pay, run.wave));
    if (!pay || name !== 'pay.fee') return undefined;
    return formatMoney(feeOwed(pay, run.wave, role, 'completed'), pay.currency, language);
  };
}

const LABEL = '.label';

/** A scale's score is a mean, and nobody wants to read all its decimals. */
function inText({ name, value }: Measure): string {
  return String(name.startsWith('scales.') ? Number(Number(value).toFixed(1)) : value);
}

export function scopeOf(
  run: Run,
  reader: Reader,
  instance: StepInstance,
  measures: readonly Measure[] = [],
): Scope {
  const ofStudy = studyValues(run, reader.role);
  const vars = run.arms.get(reader.arm ?? '')?.vars;
  let known: Measure[] | undefined;

  function scopeAt(repeatId: string | undefined, round: number): Scope {
    const draw = repeatId === undefined ? undefined : reader.draws[repeatId]?.[round];
    const repeat = draw && repeatsOf(run.study).find(({ id }) => id === repeatId);
    let ofRound: Map<string, string> | undefined;
    const fixed = (name: string): string | undefined => {
      if (name.startsWith('arm.')) return vars?.[name.slice('arm.'.length)];
      ofRound ??= draw && repeat && roundValues(repeat, draw, round);
      return ofRound?.get(name) ?? ofStudy(name);
    };
    // Within a repeat, its own measures mean those of this round.
    const answersTo = (name: string): Measure[] => {
      known ??= [...measures, ...drawnMeasures(run.study, reader.draws), ...measuresFromLink(reader.link)];
      const isOfRound = draw && (run.measures.get(name)?.repeat ?? repeatId) === repeatId;
      return known.filter(
        (measure) => measure.name === name && (!isOfRound || (measure.item ?? draw.item) === draw.item),
      );
    };
    const lookUp = (name: string, quote: (text: string) => string): string | undefined => {
      const [answer] = answersTo(name);
      if (answer) return typeof answer.value === 'string' ? quote(answer.value) : inText(answer);
      const [chosen] = name.endsWith(LABEL) ? answersTo(name.slice(0, -LABEL.length)) : [];
      return chosen ? quote(chosen.label ?? String(chosen.value)) : fixed(name);
    };
    return {
      item: draw?.item ?? null,
      fill(value, quote) {
        const filled = fill(value, (name) => lookUp(name, quote ?? escapeMarkdown));
        return quote ? filled : withAddresses(filled, run.study.media);
      },
      valuesOf: (name) => {
        const value = fixed(name);
        return value === undefined ? answersTo(name).map((answer) => answer.value) : [value];
      },
      rounds: (id) => (reader.draws[id] ?? []).map((_, index) => scopeAt(id, index)),
      random: (purpose) =>
        createRandom(`${run.seed} ${reader.pseudonym} ${instance.step.id} ${round} ${purpose}`),
    };
  }
  return scopeAt(instance.repeat?.id, instance.round);
}
