export const loadSettings = {};
