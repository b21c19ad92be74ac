// The package as it was built, with the types of its source.
export const salvo: typeof import("../src/index.js") = await import(`${"../dist"}/index.js`);
