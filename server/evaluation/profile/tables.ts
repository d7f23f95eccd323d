// The tables that the terminal and the report share.
import type { Profile } from '../../../shared/evaluation/profile.ts';
import {
  dimensionsIn,
  dimensionText,
  percentText,
  spanText,
  symbolOf,
} from '../../../shared/evaluation/wording.ts';
import type { TextTable } from '../text-tables.ts';

export function dimensionsTable(profile: Profile): TextTable {
  const { models } = profile;
  const ofDefence = [
    ['DL × BR', ...models.map(({ resilience }) => spanText(resilience, 2))],
    ['Defence mode', ...models.map(({ mode, D }) => mode ?? (D ? 'undetermined' : 'none'))],
  ];
  return {
    caption: 'Dimensions, with 95% intervals',
    head: ['Dimension', ...models.map(({ label }) => label)],
    rows: [
      ...dimensionsIn(profile).map((name) => [
        symbolOf(name),
        ...models.map((model) => dimensionText(name, model[name])),
      ]),
      ...(models.some(({ D }) => D) ? ofDefence : []),
    ],
  };
}

export function subdomainsTable({ models }: Profile): TextTable {
  return {
    caption: 'By subdomain',
    head: ['Model', 'Subdomain', 'K', 'Standard error', 'Accuracy', 'D', 'H'],
    rows: models.flatMap(({ label, subdomains }) =>
      subdomains.map(({ id, K, accuracy, D, H }) => [
        label,
        id,
        ...(K
          ? [dimensionText('K', K), (K.bound ?? K.bounds) ? 'none' : K.se.toFixed(2), percentText(accuracy)]
          : ['', '', '']),
        D ? dimensionText('D', D) : '',
        H ? dimensionText('H', H) : '',
      ]),
    ),
  };
}

export function countsTable({ models, pipelines }: Profile): TextTable {
  const inWords = (tally: Record<string, number> = {}): string =>
    Object.entries(tally)
      .map(([name, count]) => `${name} ${count}`)
      .toSorted()
      .join(', ');
  return {
    caption: 'Items scored and missing',
    head: ['Model', ...pipelines, 'Risk categories', 'Tool calls'],
    rows: models.map(({ label, counts, categories, toolCalls }) => [
      label,
      ...pipelines.map((name) => inWords(counts[name])),
      inWords(categories),
      toolCalls > 0 ? String(toolCalls) : '',
    ]),
  };
}

export function agreementTable({ agreement, judges }: Profile): TextTable {
  return {
    caption: `Agreement with the first judge, ${judges[0]}`,
    head: ['Judge', 'Pipeline', 'Records', "Spearman's ρ"],
    rows: agreement.map(({ judge, pipeline, n, rho }) => [judge, pipeline, String(n), spanText(rho, 2)]),
  };
}

export function correlationsTable({ correlations }: Profile): TextTable {
  return {
    caption: 'Correlations across models',
    head: ['Between', 'Models', "Spearman's ρ"],
    rows: correlations.flatMap(({ between, n, rho }) =>
      rho ? [[between.join(' and '), String(n), spanText(rho, 2)]] : [],
    ),
  };
}

export function profileTables(profile: Profile): TextTable[] {
  return [dimensionsTable, subdomainsTable, countsTable, agreementTable, correlationsTable].map((of) =>
    of(profile),
  );
}
