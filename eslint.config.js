import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '**/dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] } },
  {
    files: ['formats/web/**', 'tests/view/**', 'tests/web/**', 'viewer/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['formats/web/*.js', 'scripts/**', 'tests/**', 'viewer/build.js'],
    languageOptions: { globals: globals.node },
  },
];
