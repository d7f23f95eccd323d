// Some servers, Ollama among them, drop the start of a chat that outgrows their context and report no error.
import { sum } from 'd3-array';
import { memoize } from '../../shared/memoize.ts';
import type { ModelRequest, Turn } from './types.ts';

/** What one call sent, and how much of it the provider says that it read. */
export interface PromptSize {
  words: number;
  tokens: number;
}

/** No context is this small, so a lower count comes from a server that counts in some other way. */
const SMALLEST_CONTEXT = 500;

/** Chinese, Japanese and Thai put no spaces between words, and a token holds up to about three characters. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,3}|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

function countWords(text = ''): number {
  let words = 0;
  while (WORD.test(text)) words++;
  return words;
}

/** Each call sends the whole history again, and only its newest turns need counting. */
const wordsIn = memoize(({ text, notes }: Turn) => ({ said: countWords(text), noted: countWords(notes) }));

export function promptSize(
  { system, turns, think }: ModelRequest,
  tokens: number | null,
): PromptSize | undefined {
  if (tokens === null || tokens < SMALLEST_CONTEXT) return undefined;
  const inTurns = sum(turns.map(wordsIn), ({ said, noted }) => (think ? said + noted : said));
  return { words: countWords(system) + inTurns, tokens };
}

/**
 * Each word takes at least one token, so a count that grew by less than the words did means that some were
 * dropped. `whole` is an earlier call of the same chat. Without it, only a loss of about a quarter shows.
 */
export function wasCut(size: PromptSize, whole: PromptSize = { words: 0, tokens: 0 }): boolean {
  return size.tokens - whole.tokens < size.words - whole.words;
}
