// English for researchers. What participants read is in shared/interface.

/** Such as `1 arm` or `1,200 arms`. */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

export function formatPeople(count: number): string {
  return formatCount(count, 'person', 'people');
}

/** Such as `a, b and c`. */
export function formatList(parts: Iterable<string>): string {
  return new Intl.ListFormat('en-GB').format(parts);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Turns a name such as `idleMinutes` or `timed-out` into words. */
export function spellOut(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return capitalise(words.replaceAll('-', ' '));
}
