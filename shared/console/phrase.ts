const APOSTROPHES = ["'", '‘', '’'];

function formsOf(letter: string): string[] {
  const forms = APOSTROPHES.includes(letter)
    ? APOSTROPHES
    : [letter, letter.toLowerCase(), letter.toUpperCase()];
  return [...new Set(forms.filter((form) => form.length === letter.length))];
}

/**
 * A pattern that finds a phrase in any letter case, and with either kind of apostrophe. PostgreSQL reads it as
 * JavaScript does. Each letter names its own cases, as the database's locale may know only those of ASCII.
 */
export function phrasePattern(phrase: string): string {
  return Array.from(phrase, (letter) => {
    const forms = formsOf(letter);
    return forms.length > 1 ? `[${forms.join('')}]` : letter.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  }).join('');
}

/** The longest part of a phrase that every match holds, once its ASCII letters are in lower case. It may be empty. */
export function fixedPartOf(phrase: string): string {
  let [longest, part] = ['', ''];
  for (const letter of phrase) {
    if (/[A-Za-z]/.test(letter)) part += letter.toLowerCase();
    else part = formsOf(letter).length === 1 ? part + letter : '';
    if (part.length > longest.length) longest = part;
  }
  return longest;
}

export function findPhrase(text: string, phrase: string): { from: number; to: number } | undefined {
  const found = new RegExp(phrasePattern(phrase), 'u').exec(text);
  return found ? { from: found.index, to: found.index + found[0].length } : undefined;
}
