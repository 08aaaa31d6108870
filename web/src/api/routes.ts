export const MODEL = "/v1/models/{model}";
export const USER = "/v1/models/{model}/users/{user}";

/** The most entries that the API puts in a page. */
export const PAGE = 1000;
