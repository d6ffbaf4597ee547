export const importSettings = {};
