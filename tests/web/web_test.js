// The npm package. Its suites run as one test, so that they share one build and one browser.
import './suites/package.js';
import './suites/decode.js';
import './suites/workers.js';
import './suites/loader.js';
import './suites/glb.js';
import './suites/worlds.js';
import './suites/bundlers.js';
