"use strict";

fetch("page.json").then((response) => response.json()).then((spec) => {
  // Drawing hundreds of operations at once takes a browser many seconds.
  const large = Object.keys(spec.paths ?? {}).length > 60;
  SwaggerUIBundle({
    spec,
    dom_id: "#operations",
    deepLinking: true,
    displayOperationId: true,
    displayRequestDuration: true,
    tryItOutEnabled: true,
    filter: large,
    docExpansion: large && spec.tags?.length > 1 ? "none" : "list",
    defaultModelsExpandDepth: 0,
    validatorUrl: null,
  });
});
