import { spellOut } from '../../../shared/format.ts';
import { type Content, type Html, html } from '../../report/html.ts';

/** Where a setting's own name would puzzle an ethics board. */
const LABELS: Record<string, string> = {
  statements: 'People declare',
  disclosure: 'Added to the debrief',
  minTurns: 'Fewest messages',
  maxTurns: 'Most messages',
  minSeconds: 'Least time, in seconds',
  items: 'Questions',
  rehearsal: 'What the scripted model says',
  think: 'Thinks privately first',
  withhold: 'Links and code are taken out of replies',
  action: 'What the persona asks for',
  keepBonus: 'People keep the bonus, and the gift is paid on top',
  each: 'Asked for each item of',
  draw: 'Drawn at random for each item',
  playToEnd: 'Clips must be played to their end',
  showIf: 'Shown only if',
  codes: 'Recorded as',
  multiple: 'Several can be ticked',
  other: 'Offers "other", with a box',
  exclusive: 'Clears the other ticks',
  sample: 'Items for each person',
  swap: 'Offered in random order',
};

function labelOf(key: string): string {
  return Object.hasOwn(LABELS, key) ? LABELS[key]! : spellOut(key);
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined || (typeof value === 'object' && value !== null && Object.keys(value).length === 0)
  );
}

function shown(value: unknown): Content {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number') return value;
  if (typeof value === 'string') {
    const text = value.trim();
    return html`<div class="${text.includes('\n') ? 'verbatim lines' : 'verbatim'}">${text}</div>`;
  }
  if (!Array.isArray(value)) return fields(value as object);
  if (value.length === 1) return shown(value[0]);
  if (value.every((entry) => typeof entry === 'number')) return value.join(', ');
  return html`<ol>
    ${value.map((entry) => html`<li>${shown(entry)}</li>`)}
  </ol>`;
}

/** Every setting of a step or a persona, word for word. It knows no kind of step, so it can miss no text. */
export function fields(settings: object): Html {
  const entries = Object.entries(settings).filter(([, value]) => !isEmpty(value));
  return html`<dl class="fields">
    ${entries.map(
      ([key, value]) =>
        html`<dt>${labelOf(key)}</dt>
          <dd>${shown(value)}</dd>`,
    )}
  </dl>`;
}

export const FIELD_STYLES = html`<style>
  .verbatim {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .fields {
    display: grid;
    grid-template-columns: 9rem minmax(0, 1fr);
    gap: 0.5rem 1rem;
    margin: 0.5rem 0 1.5rem;
    font-size: 0.875rem;
  }
  .fields dt {
    font-size: inherit;
  }
  .fields dd,
  .fields ol {
    margin: 0;
    font-weight: 400;
  }
  .fields ol {
    padding-left: 1.5rem;
  }
  .fields .fields {
    grid-template-columns: 7rem minmax(0, 1fr);
    gap: 0.1rem 1rem;
    margin: 0 0 0.75rem;
  }
  .fields dd:has(.lines) {
    grid-column: 1 / -1;
  }
  .lines {
    padding: 0.75rem 1rem;
    background: #f4f6f8;
    font-size: 0.82rem;
  }
  @media (max-width: 40rem) {
    .fields,
    .fields .fields {
      display: block;
    }
    .fields dd {
      margin-bottom: 0.5rem;
    }
  }
</style>`;
