import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig(({ mode }) => ({
  base: '/console/',
  plugins: [react(), mode === 'production' && compression()],
  logLevel: 'warn',
  build: {
    outDir: '../../dist/client/console',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
}));
