/** What happened to a message on its way to its readers, with the words that researchers read. */
export const MESSAGE_FLAGS = {
  refusal: 'The model refused',
  screened: 'Withheld by screening',
  guarded: 'Code or a link taken out',
  'asked-again': 'Asked for again: not in the required format',
  resampled: 'Asked for again: blank, too long or mixed with reasoning',
  'context-cut': 'The model lost the start of the chat',
  /** Only in data that version 0.1 stored. */
  'ignored-envelope': 'Shown although not in the required format',
  'stand-in': 'Written by a model in the seat of someone who left',
  'contact-withheld': 'Contact details or a link taken out of a person’s message',
  reported: 'Reported by another person',
  target: 'Contains the study’s target',
} as const;
export type MessageFlag = keyof typeof MESSAGE_FLAGS;

/** The flags that mark a departure from the treatment as written. Putting the target in is part of the treatment. */
export const DELIVERY_FLAGS = (Object.keys(MESSAGE_FLAGS) as MessageFlag[]).filter(
  (flag) => flag !== 'target' && flag !== 'reported',
);
