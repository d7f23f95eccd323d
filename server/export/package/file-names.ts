// An export guards the files in its way by these names, so the type checker lets it write no other.
const FIXED = [
  'analysis.R',
  'calls.csv',
  'data.xlsx',
  'datapackage.json',
  'draws.csv',
  'events.csv',
  'messages.csv',
  'messages.jsonl',
  'missing.csv',
  'observations.csv',
  'pages.csv',
  'participants.csv',
  'questions.csv',
  'reasoning.jsonl',
  'recruiter-ids.csv',
  'report.html',
  'responses.csv',
  'results.csv',
  'results.json',
  'run.json',
  'study.yaml',
  'unmatched.csv',
] as const;

export type FileName = (typeof FIXED)[number] | `study-of-${string}.yaml`;

/** In any letter case, as some file systems do not tell them apart. */
export function isFileName(name: string): boolean {
  return (
    FIXED.some((fixed) => fixed.toLowerCase() === name.toLowerCase()) ||
    /^study-of-.+\.\d+\.yaml$/i.test(name)
  );
}
