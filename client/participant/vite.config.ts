import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig(({ mode }) => ({
  base: '/participant/',
  plugins: [react(), mode === 'production' && compression()],
  logLevel: 'warn',
  build: {
    outDir: '../../dist/client/participant',
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // Participants' browsers are older than developers'.
    target: ['chrome107', 'firefox121', 'safari16'],
  },
}));
