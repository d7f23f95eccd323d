import { z } from 'zod';
import { isPayable } from '../money.ts';
import { amountSchema, currencySchema, idSchema, textSchema } from '../study/primitives.ts';
import { checkUnique, checkUniqueIds, defineStep, stepBaseSchema } from './kind.ts';

const charitySchema = z.strictObject({
  id: idSchema,
  name: textSchema.describe('The name that participants see.'),
  description: textSchema.optional().describe('What the charity does.'),
});

export const donation = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('donation').describe('A choice of how much of a bonus to give to charity.'),
    text: textSchema.optional().describe('Shown above the choice.'),
    currency: currencySchema.describe('The currency, such as GBP.'),
    bonus: amountSchema.positive().describe('The most that a person can give.'),
    choices: z
      .array(amountSchema)
      .min(2)
      .max(21)
      .describe('The amounts that people can give. One must be 0.'),
    charities: z
      .array(charitySchema)
      .min(1)
      .max(20)
      .default([{ id: 'charity', name: 'Charity' }])
      .describe('The charities to choose from.'),
    keepBonus: z
      .boolean()
      .default(false)
      .describe('The person keeps the whole bonus, and the researchers pay the gift on top.'),
  }),
  measures: ({ bonus, choices, charities, currency }) => [
    { name: 'amount', type: 'number', range: [0, bonus], values: choices, unit: currency },
    { name: 'fraction', type: 'number', range: [0, 1], values: choices.map((amount) => amount / bonus) },
    { name: 'gave', type: 'binary', range: [0, 1] },
    { name: 'charity', type: 'category', values: charities.map((charity) => charity.id) },
  ],
  settings({ bonus, choices, charities, currency }, language) {
    const money = new Intl.NumberFormat(language, {
      style: 'currency',
      currency,
      trailingZeroDisplay: 'stripIfInteger',
    });
    const either = new Intl.ListFormat(language, { type: 'disjunction' });
    const lines = charities.map(
      ({ name, description }) => `- **${name}**${description ? `: ${description}` : ''}`,
    );
    return {
      bonus: money.format(bonus),
      choices: either.format(choices.map((amount) => money.format(amount))),
      charities: lines.join('\n'),
      charityNames: either.format(charities.map(({ name }) => name)),
    };
  },
  check({ bonus, choices, charities, currency }, report) {
    const unpayable = (amount: number): string => `${amount} cannot be paid in ${currency}.`;
    if (!isPayable(bonus, currency)) report(['bonus'], unpayable(bonus), 'Round it.');
    if (!choices.includes(0)) report(['choices'], 'People must be free to give nothing.', 'Add 0.');
    choices.forEach((amount, index) => {
      if (amount > bonus) report(['choices', index], `${amount} is more than the bonus.`, 'Lower it.');
      if (!isPayable(amount, currency)) report(['choices', index], unpayable(amount), 'Round it.');
    });
    checkUnique(choices, (index) => ['choices', index], report);
    checkUniqueIds(charities, ['charities'], report);
  },
});
export type DonationStep = z.infer<typeof donation.schema>;

/** `amount` is in minor units. Someone who gives nothing need not choose a charity. */
export const donationAnswerSchema = z.strictObject({ amount: z.int(), charity: idSchema.nullable() });
export type DonationAnswer = z.infer<typeof donationAnswerSchema>;

/** Amounts are in minor units. */
export interface DonationView {
  kind: 'donation';
  text?: string;
  currency: string;
  bonus: number;
  choices: number[];
  charities: z.infer<typeof charitySchema>[];
}
