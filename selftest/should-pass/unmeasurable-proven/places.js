export const FOLDER = "./out";
