// One entry, so that the compiler is loaded and the sample project built only once.
import "./cli.js";
import "./drift.js";
import "./findings.js";
import "./init.js";
import "./messages.js";
import "./quiet.js";
import "./remove.js";
import "./repo.js";
import "./sync.js";
