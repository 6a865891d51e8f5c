import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '**/dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] } },
  { files: ['formats/web/**', 'samples/web/**', 'tests/web/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['formats/web/*.js', 'samples/web/serve.js', 'scripts/**', 'tests/**'],
    languageOptions: { globals: globals.node },
  },
];
