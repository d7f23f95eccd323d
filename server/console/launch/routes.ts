import {
  downloadDraftPack,
  downloadRunStudy,
  getRunPack,
  launchDraft,
  runPreflight,
} from '../../../shared/console/launch.ts';
import { studyOf } from '../../drafts/draft-study.ts';
import { loadDraft } from '../../drafts/drafts.ts';
import { renderPack } from '../../ethics/pack/pack.ts';
import { preflight, refuseUnlessReady } from '../../launch/preflight.ts';
import { studyLink } from '../../recruit/links.ts';
import { launchRun } from '../../launch/launch.ts';
import { loadRun } from '../../runs/run.ts';
import { studyToRun } from '../design/use.ts';
import { claimStudy, requireStudyId } from '../members/claims.ts';
import { route } from '../route.ts';
import { readStored } from '../../study/media/store.ts';

export const routes = [
  route(runPreflight, async (input, context) => {
    const { db, origin, member } = context;
    const study = await studyToRun(input, context);
    await requireStudyId(db, member, study.id);
    return preflight(db, study, { ...input, origin });
  }),

  route(launchDraft, async (input, context) => {
    const { db, origin, actor, member } = context;
    const study = await studyToRun(input, context);
    await requireStudyId(db, member, study.id);
    refuseUnlessReady([await preflight(db, study, { ...input, origin })]);
    await claimStudy(db, member, input.id, study.id);
    const run = await launchRun(db, study, { mode: 'live', actor, wave: input.wave });
    return { run: run.id, link: studyLink(origin, run) };
  }),

  route(downloadDraftPack, async ({ id }, { db }) => {
    const study = await studyOf(await loadDraft(db, id));
    return { name: `${study.id}-pack.html`, body: await renderPack(study, readStored(db)) };
  }),

  route(getRunPack, async (input, { db }) => {
    const { id, study, hash } = await loadRun(db, input.run);
    return {
      name: input.as === 'download' ? `${id}-pack.html` : undefined,
      body: await renderPack(study, readStored(db), hash),
    };
  }),

  route(downloadRunStudy, async (input, { db }) => {
    const { id, source } = await loadRun(db, input.run);
    return { name: `${id}.yaml`, body: source };
  }),
];
