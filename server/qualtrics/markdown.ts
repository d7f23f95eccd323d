import TurndownService from 'turndown';
import { UserError } from '../../shared/errors.ts';

const MAX_TAGS = 2000;
const MAX_CHARACTERS = 500_000;

// Characters for private use stand for what must pass through the conversion unescaped.
const [PLACEHOLDER_START, PLACEHOLDER_END] = ['\uE000', '\uE001'];
const BOLD = { tags: ['B', 'STRONG', 'U'], open: '\uE002', close: '\uE003', sign: '**' };
const ITALIC = { tags: ['I', 'EM'], open: '\uE004', close: '\uE005', sign: '*' };
const STAND_INS = /[\uE000-\uE005]|&#(?:x0*e00[0-5]|0*5734[4-9]);?/gi;

const MEDIA: Record<string, string> = {
  IMG: 'An image',
  SVG: 'A drawing',
  CANVAS: 'A drawing',
  VIDEO: 'A video',
  AUDIO: 'A recording',
  IFRAME: 'An embedded page',
  EMBED: 'An embedded file',
  OBJECT: 'An embedded file',
  SCRIPT: 'A script',
  INPUT: 'A form field',
  SELECT: 'A form field',
  TEXTAREA: 'A form field',
  BUTTON: 'A button',
};
/** Turndown's time grows with the square of a run of white space, of which a page shows little. */
const LONG_SPACE = /(\s{100})\s+/g;
const IMAGE_ADDRESS = /\.(?:png|jpe?g|gif|webp|svg)\b|Graphic\.php/i;

export type ReportLoss = (problem: string, address?: string) => void;

/** Keeps text from being read as Markdown, HTML or a placeholder, with as few backslashes as that takes. */
export function escapeText(text: string): string {
  return TurndownService.prototype
    .escape(text.replace(LONG_SPACE, '$1'))
    .replace(/[<{|~]|&(?=#?\w+;)/g, '\\$&')
    .replace(/^\\\\~/, '\\~')
    .replace(/^(\s*\d+)([.)])(?=\s|$)/, '$1\\$2')
    .replace(/^(\s*)([#>+=-])/, '$1\\$2');
}

/** Every text of the survey passes through this first, so that it cannot forge a placeholder. */
export function withoutStandIns(html: string): string {
  return html.replace(STAND_INS, '\uFFFD');
}

/** Put into HTML, this comes out as {{name}}. */
export function placeholder(name: string): string {
  return PLACEHOLDER_START + Buffer.from(name).toString('hex') + PLACEHOLDER_END;
}

export function holdsPlaceholder(html: string): boolean {
  return html.includes(PLACEHOLDER_START);
}

function isWithin(node: HTMLElement, tags: string[]): boolean {
  const parent = node.parentNode as HTMLElement | null;
  return parent !== null && (tags.includes(parent.nodeName) || isWithin(parent, tags));
}

let reportLoss: ReportLoss;

function dropMedia(node: HTMLElement): string {
  const description = node.getAttribute('alt')?.trim();
  const what = MEDIA[node.nodeName.toUpperCase()]!;
  const address = node.getAttribute('src') ?? '';
  reportLoss(
    `${what}${description ? ` ("${description}")` : ''} was left out.`,
    /^https?:\S+$/.test(address) ? address : undefined,
  );
  return '';
}

const isMedia = (node: HTMLElement): boolean => Object.hasOwn(MEDIA, node.nodeName.toUpperCase());

const service = new TurndownService({
  headingStyle: 'atx',
  bulletListMarker: '-',
  hr: '---',
  br: '\\',
  blankReplacement: (_content, node) => {
    if (isMedia(node)) return dropMedia(node);
    return (node as { isBlock?: boolean }).isBlock ? '\n\n' : '';
  },
});
service.escape = escapeText;

for (const { tags, open, close, sign } of [BOLD, ITALIC]) {
  service.addRule(sign, {
    filter: (node) => tags.includes(node.nodeName),
    // Emphasis cannot span lines, or hold the sign that begins a list item or heading.
    replacement: (content, node) =>
      isWithin(node, tags)
        ? content
        : content.replace(/^(\s*(?:(?:-|\d+\.|#+|>) +)*)(.*)$/gm, (line, start: string, rest: string) => {
            const words = rest.replace(/\\$/, '').trimEnd();
            return words && !/^(?:\||---)/.test(words)
              ? start + open + words + close + rest.slice(words.length)
              : line;
          }),
  });
}
service.addRule('code', {
  filter: ['code', 'pre'],
  replacement: (content, node) =>
    node.nodeName === 'PRE'
      ? `\n\n${content.replace(/^[ \t]+/gm, '')}\n\n`
      : escapeText(node.textContent ?? ''),
});
service.addRule('link', {
  filter: 'a',
  replacement(content, node) {
    const address = node.getAttribute('href')?.trim() ?? '';
    const isPlain = /^(?:https?:\/\/|mailto:)[!-~]+$/i.test(address) && !IMAGE_ADDRESS.test(address);
    if (isPlain && content.trim() && !content.includes('\n'))
      return `[${content}](${address.replace(/[(){}<>\\|]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)})`;
    if (address) reportLoss('A link was left out.', /^https?:[!-~]+$/.test(address) ? address : undefined);
    return content;
  },
});
service.addRule('cell', {
  filter: ['td', 'th'],
  replacement: (content) => ` ${content.replace(/\\?\n/g, ' ').trim()} |`,
});
service.addRule('row', { filter: 'tr', replacement: (content) => `\n|${content}\n` });
service.addRule('table', {
  filter: 'table',
  replacement(content) {
    const lines = content.split('\n').filter((line) => line.trim());
    const rows = lines
      .filter((line) => line.startsWith('|'))
      .map((line) => line.split(/(?<!\\)\|/).slice(1, -1));
    const width = Math.max(1, ...rows.map((cells) => cells.length));
    const [head = [], ...body] = rows;
    const grid = [
      Array.from({ length: width }, (_, at) => head[at] ?? ' '),
      Array(width).fill(' --- '),
      ...body,
    ];
    const captions = lines.filter((line) => !line.startsWith('|'));
    return `\n\n${captions.join('\n\n')}\n\n${grid.map((cells) => `|${cells.join('|')}|`).join('\n')}\n\n`;
  },
});
// Markdown has no table within a table, so the inner one becomes the text of its cell.
service.addRule('inner table', {
  filter: (node) =>
    ['TABLE', 'TR', 'TD', 'TH'].includes(node.nodeName) && isWithin(node, ['TD', 'TH', 'CAPTION']),
  replacement(content, node) {
    if (node.nodeName === 'TABLE') reportLoss('A table within a table is shown as running text.');
    return ` ${content.trim()} `;
  },
});
service.addRule('script-like', {
  filter: ['sub', 'sup', 's', 'del'],
  replacement(content, node) {
    if (!/^(?:st|nd|rd|th)?$/.test(content.trim()))
      reportLoss(`The raised, lowered or struck-out text "${node.textContent}" is shown as ordinary text.`);
    return content;
  },
});
service.addRule('hidden', {
  filter: (node) => /display:\s*none/i.test(node.getAttribute('style') ?? '') || node.hasAttribute('hidden'),
  replacement() {
    reportLoss('Hidden text was left out.');
    return '';
  },
});
service.addRule('media', { filter: isMedia, replacement: (_content, node) => dropMedia(node) });
service.addRule('style', { filter: ['style', 'title'], replacement: () => '' });

/** Markdown reads no emphasis where its sign stands between punctuation and a letter, so the punctuation moves out. */
function withEmphasisSigns(markdown: string): string {
  const joined = [BOLD, ITALIC, BOLD].reduce(
    (text, { open, close }) => text.replaceAll(close + open, ''),
    markdown,
  );
  const moved = joined
    .replace(/([\p{P}\p{S}]{1,20})([\uE003\uE005]+)(?=[\p{L}\p{N}\uE000])/gu, '$2$1')
    .replace(/(?<=[\p{L}\p{N}\uE001])([\uE002\uE004]+)([\p{P}\p{S}]{1,20})/gu, '$2$1');
  return [ITALIC, BOLD].reduce(
    (text, { open, close, sign }) =>
      text
        .replaceAll(open + close, '')
        .replaceAll(open, sign)
        .replaceAll(close, sign),
    moved,
  );
}

/** Nothing is run or fetched: the HTML is only parsed. */
export function toMarkdown(html: string, report: ReportLoss = () => {}): string {
  if (html.length > MAX_CHARACTERS || (html.match(/<[a-z]/gi)?.length ?? 0) > MAX_TAGS) {
    throw new UserError(
      'too-large',
      `A text can have up to ${MAX_CHARACTERS} characters and ${MAX_TAGS} HTML elements. In Qualtrics, remove the formatting from the one that begins ${JSON.stringify(html.slice(0, 60))}.`,
    );
  }
  reportLoss = report;
  const markdown = service.turndown(html.replace(/&nbsp;|\u00A0/g, ' '));
  return withEmphasisSigns(markdown)
    .split('\n')
    .map((line) => (line.trim() === '\\' ? '' : line.trimEnd()))
    .join('\n')
    .split(/\n{2,}/)
    .map((paragraph) =>
      paragraph
        .replace(/^\n/, '')
        .replace(/(?<!\\)((?:\\\\)*)\\$/, '$1')
        .trimEnd(),
    )
    .filter(Boolean)
    .join('\n\n')
    .replaceAll('![', '\\![')
    .replace(/\uE000([\da-f]*)\uE001/g, (_, name: string) => `{{${Buffer.from(name, 'hex').toString()}}}`);
}
