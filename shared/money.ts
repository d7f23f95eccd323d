/** Making one costs a hundred times as much as using it. */
const formatters = new Map<string, Intl.NumberFormat>();

function formatter(currency: string, language = 'en'): Intl.NumberFormat {
  const key = `${language} ${currency}`;
  if (!formatters.has(key))
    formatters.set(key, new Intl.NumberFormat(language, { style: 'currency', currency }));
  return formatters.get(key)!;
}

/** How many decimal places the currency has: 2 for GBP, 0 for JPY. */
export function decimalsOf(currency: string): number {
  return formatter(currency).resolvedOptions().maximumFractionDigits ?? 2;
}

export function toMinorUnits(amount: number, currency: string): number {
  return Math.round(amount * 10 ** decimalsOf(currency));
}

export function toMajorUnits(minorUnits: number, currency: string): number {
  return minorUnits / 10 ** decimalsOf(currency);
}

export function isPayable(amount: number, currency: string): boolean {
  return toMajorUnits(toMinorUnits(amount, currency), currency) === amount;
}

export function formatMoney(minorUnits: number, currency: string, language?: string): string {
  return formatter(currency, language).format(toMajorUnits(minorUnits, currency));
}
