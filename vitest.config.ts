import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,server,client,bench,studies,docs}/**/*.test.{ts,tsx}'],
    globalSetup: ['server/testing/db/setup.ts'],
    // A developer's own keys must never let a test reach a real service.
    env: Object.fromEntries(
      [
        'PROLIFIC_TOKEN',
        'SONA_URL',
        'OPENAI_API_KEY',
        'ANTHROPIC_API_KEY',
        'GOOGLE_GENERATIVE_AI_API_KEY',
        'OPENAI_COMPATIBLE_API_KEY',
        'PUBLIC_URL',
      ].map((name) => [name, '']),
    ),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
