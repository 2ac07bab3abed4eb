// Most calls hold no script, and a hook's process lives for one call, so each parser is loaded on first use. This file is
// CommonJS because only `require` loads a module both late and synchronously.
exports.pythonParser = () => require('@lezer/python').parser;
exports.powerShellParser = () => require('../powershell/parser.cjs').parser;
exports.javaScriptParser = () => require('acorn').Parser;
exports.typeScriptPlugin = () => require('@sveltejs/acorn-typescript').tsPlugin;
exports.tolerantJavaScriptParser = () => require('acorn-loose').LooseParser;
