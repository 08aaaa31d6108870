// Starts Swagger UI, which the page has loaded as a plain script.
declare const SwaggerUIBundle: (options: object) => void;

SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // The badge would send this deployment's address to another host.
  validatorUrl: null,
});
