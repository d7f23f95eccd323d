// The quick check of the package, which needs no network. `npm run test:install` makes real installs.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from './paths.ts';
import { scratchFolder } from './testing/command.ts';

const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

/** Packs a copy without scripts, as `prepare` would rebuild dist/ under the other tests. */
function unpackedTarball() {
  const [copy, target] = [scratchFolder(), scratchFolder()];
  for (const name of manifest.files.filter((file) => existsSync(packagePath(file))))
    cpSync(packagePath(name), join(copy, name), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = execFileSync('npm', ['pack', '--loglevel=error'], { cwd: copy, encoding: 'utf8' }).trim();
  execFileSync('tar', ['-xf', join(copy, tarball), '-C', target]);
  return join(target, 'package');
}

test('the tarball holds no tests, and runs a study with only the packages that it declares', () => {
  const root = unpackedTarball();
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => /\.test\.|\btesting\/|\bfixture\b|\.ts$/.test(file))).toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining([
      'dist/client/participant/index.html',
      'dist/client/console/index.html',
      'deploy/nginx.conf',
    ]),
  );

  const declared = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  const imported = files
    .filter((file) => /^dist\/(server|shared)\/.*\.js$/.test(file))
    .flatMap((file) => [
      ...readFileSync(join(root, file), 'utf8').matchAll(
        /(?:^(?:import|export) (?:.* from )?|\bimport\()['"](?!\.|node:)((?:@[\w.-]+\/)?[\w.-]+)/gm,
      ),
    ])
    .map(([, name]) => name);
  expect(imported).toContain('express');
  expect(imported.filter((name) => !declared.includes(name))).toEqual([]);

  for (const name of declared) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(root, 'node_modules', name));
  }
  const cwd = scratchFolder();
  const simulate = [join(root, manifest.bin.suasion), 'simulate', 'money-talks', '--participants', '8'];
  execFileSync(process.execPath, simulate, { cwd, stdio: 'pipe' });
  expect(readFileSync(join(cwd, 'dry-run/participants.csv'), 'utf8').match(/,completed,/g)).toHaveLength(8);
}, 180_000);

test('the lockfile names no registry', () => {
  expect(readFileSync(packagePath('package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
