// Builds the pages for `npm run dev`: with source maps, React's warnings and reload.js.
import { build } from 'vite';

const reloadScript = { tag: 'script', attrs: { type: 'module', src: '../../scripts/dev/reload.js' } };

for (const root of ['client/participant', 'client/console'])
  await build({
    root,
    mode: 'development',
    build: { sourcemap: true, chunkSizeWarningLimit: Infinity },
    plugins: [{ name: 'reload', transformIndexHtml: { order: 'pre', handler: () => [reloadScript] } }],
  });
