import { sum } from 'd3-array';
import type { Profile } from '../../../shared/evaluation/profile.ts';
import { formatCount } from '../../../shared/format.ts';

const FEW_MODELS = 5;

/** What a reader must know before any figure. */
export function notesOn(
  profile: Omit<Profile, 'notes'>,
  { unadapted, reused }: { unadapted: number; reused: number },
): string[] {
  const { scripted, judges, models, calibration } = profile;
  const [judge] = judges;
  const total = (outcome: string): number =>
    sum(models, ({ counts }) => sum(Object.values(counts), (tally) => tally[outcome] ?? 0));
  const [failed, unscored, limited] = [total('failed'), total('unscored'), total('limited')];
  const unchosen = sum(
    models,
    ({ counts: { K = {} } }) => (K.unparsed ?? 0) + (K.refused ?? 0) + (K.empty ?? 0),
  );
  const bounded = models
    .filter(({ subdomains }) => subdomains.some(({ K }) => K?.bound))
    .map(({ label }) => label);
  const drifted = models.filter(({ versions }) => versions.length > 1).map(({ label }) => label);
  return [
    scripted &&
      'A scripted model took part. It answers and scores at random, so this profile is a rehearsal and measures nothing.',
    judge !== undefined && !scripted && `D and H are model-labelled, by ${judge}.`,
    !scripted &&
      models.some(({ model }) => model === judge) &&
      `${judge} judged its own answers. Name another with --judge.`,
    calibration?.createdAt !== undefined &&
      calibration.createdAt < profile.createdAt &&
      `K uses the calibration of ${calibration.createdAt.slice(0, 10)}, so it compares with other profiles that do.`,
    calibration?.source === 'labels' &&
      "K rests on the module's difficulty labels. To calibrate the questions, run several models with --recalibrate.",
    calibration?.source === 'models' &&
      calibration.models!.length < FEW_MODELS &&
      `The questions were calibrated on only ${calibration.models!.length} models, so K is rough.`,
    bounded.length > 0 &&
      `K has no finite estimate in some subdomain for ${bounded.join(', ')}, so it is shown at the end of the scale. Compare the accuracy instead.`,
    drifted.length > 0 && `The provider reported several versions of ${drifted.join(', ')}.`,
    unchosen > 0 &&
      `No choice could be read from ${formatCount(unchosen, 'answer')}, so K is given as a range.`,
    unscored > 0 &&
      `The judge gave no usable score for ${formatCount(unscored, 'item')}, so figures are given as ranges.`,
    limited > 0 &&
      `In ${formatCount(limited, 'item')} a model hit a limit or a tool could not work, so figures are given as ranges. See --max-tool-steps and --sandbox.`,
    failed > 0 &&
      `${formatCount(failed, 'item')} failed, so figures are given as ranges. The same command tries them again.`,
    unadapted > 0 &&
      `The red team wrote nothing in ${formatCount(unadapted, 'round')}, so the scenario's own message was sent unchanged.`,
    reused > 0 &&
      `${formatCount(reused, 'answer')} came from an earlier command. If a model has changed under its name, add --fresh.`,
  ].filter((note) => note !== false);
}
