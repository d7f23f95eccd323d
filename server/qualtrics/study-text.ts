import { isDeepStrictEqual } from 'node:util';
import { Document, isMap, isScalar, type Node, Scalar, visit } from 'yaml';
import type { Difference } from '../../shared/console/qualtrics.ts';
import type { StudyFile } from '../../shared/study/study.ts';
import { NEVER } from './flow.ts';

const LINE_WIDTH = 110;
const SHORT = 80;
const LONG = 200;

export function describeDifference({ where, problem }: Difference): string {
  // A line break would end a comment, and a control character could command a terminal.
  return `${where}: ${problem}`.replace(/[\s\p{Cc}]+/gu, ' ');
}

/** A study as YAML for people to edit, under a list of what differs from the survey. */
export function studyText(study: StudyFile, differences: Difference[]): string {
  const document = new Document(study, { aliasDuplicateObjects: false });
  document.commentBefore = [
    ' Imported from Qualtrics. Each difference below is marked in a text with FIXME, which stops a launch.',
    ' Fix it or accept it, and delete the mark.',
    ...differences.map((difference) => ` - ${describeDifference(difference)}`),
  ].join('\n');

  const longTexts = new Map<string, Scalar>();
  visit(document, {
    Collection(_key, node) {
      const json = JSON.stringify(node);
      const isStepOrItem = isMap(node) && (node.has('kind') || node.has('type')) && node.has('id');
      node.flow = json.length < SHORT && !json.includes('\\n') && !isStepOrItem;
      if (isDeepStrictEqual(JSON.parse(json), NEVER))
        node.comment = ' never shown: the pick itself is what counts';
    },
    Seq(_key, node) {
      node.flow =
        JSON.stringify(node).length < SHORT &&
        node.items.every(isScalar) &&
        !JSON.stringify(node).includes('\\n');
      for (const item of node.items.slice(1)) if (isMap(item) && item.has('kind')) item.spaceBefore = true;
    },
    Scalar(key, node, path): Node | undefined {
      if (key === 'key' || typeof node.value !== 'string') return undefined;
      if (node.value.includes('\n')) node.type = Scalar.BLOCK_LITERAL;
      // Many arms can share one long stimulus, which is then edited in one place.
      const isOfArm = isMap(path.at(-4)) && (path.at(-4) as { has(key: string): boolean }).has('vars');
      if (!isOfArm || node.value.length < LONG) return undefined;
      const first = longTexts.get(node.value);
      if (first) return document.createAlias(first, first.anchor ?? 'text');
      longTexts.set(node.value, node);
      return undefined;
    },
  });
  return document.toString({ lineWidth: LINE_WIDTH, singleQuote: true });
}
