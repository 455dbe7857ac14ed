// Prints as JSON what generate_unicode.py needs of npm's Unicode packages. Its arguments are the versions, oldest first.
import propertyAliases from "unicode-property-aliases-ecmascript";
import valueAliases from "unicode-property-value-aliases";

const versions = process.argv.slice(2);
const newest = versions.at(-1);
const load = async (version, file) => (await import(`@unicode/unicode-${version}.0/${file}.mjs`)).default;
const ranges = async (version, folder) => (await load(version, `${folder}/ranges`)).map((it) => [it.begin, it.end - 1]);
const names = (aliases, name) => [name, ...[...aliases].filter((pair) => pair[1] === name).map((pair) => pair[0])];

const index = await load(newest, "index");
const properties = [];
for (const [prefix, property] of [["gc=", "General_Category"], ["sc=", "Script"], ["scx=", "Script_Extensions"]]) {
  const aliases = valueAliases.get(prefix === "gc=" ? property : "Script");
  for (const value of index[property]) {
    properties.push([names(aliases, value).map((name) => prefix + name), await ranges(newest, `${property}/${value}`)]);
  }
}
const ofEcmascript = new Set([...propertyAliases.values(), "Any", "ASCII", "Assigned"]);
for (const name of index.Binary_Property.filter((it) => ofEcmascript.has(it) || it.startsWith("ID_Compat_Math"))) {
  properties.push([names(propertyAliases, name), await ranges(newest, `Binary_Property/${name}`)]);
}

const xids = {};
for (const version of versions) {
  xids[version] = await Promise.all(["Start", "Continue"].map((it) => ranges(version, `Binary_Property/XID_${it}`)));
}

// Simple case folding is the common (C) and simple (S) mappings.
const folds = [...(await load(newest, "Case_Folding/C/code-points")), ...(await load(newest, "Case_Folding/S/code-points"))];

console.log(JSON.stringify({ properties, xids, folds }));
