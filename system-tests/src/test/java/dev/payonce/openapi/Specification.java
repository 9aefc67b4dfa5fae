package dev.payonce.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialects;
import dev.payonce.dev.process.Checkout;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Http.Request;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One OpenAPI file. This class finds the parts that apply to a request and its reply, and networknt's validator checks
 * each value against its schema. A part of the file is named by its JSON pointer.
 */
final class Specification {
    private static final String PROBLEM = "/components/schemas/Problem";
    private static final int MAX_ERRORS_SHOWN = 5;

    /** These belong to HTTP itself, so no operation lists them. */
    private static final Set<String> STANDARD_HEADERS = Set.of(
            "cache-control", "connection", "content-length", "content-type", "date", "keep-alive", "transfer-encoding");

    private record Operation(String method, Pattern path, String pointer) {}

    private final String location;
    private final JsonNode document;
    private final SchemaRegistry registry;
    private final List<Operation> operations = new ArrayList<>();
    private final Map<String, Schema> schemas = new ConcurrentHashMap<>();

    Specification(String file) {
        // Not a classpath: URI, for which the validator would load the unchanged file.
        location = "urn:payonce:" + file;
        document = JsonMapper.shared().readTree(Checkout.root().resolve("api-service/src/main/resources", file));
        forbidUndocumentedFields(document);
        registry = SchemaRegistry.withDialect(
                Dialects.getOpenApi31(),
                builder -> builder.schemas(Map.of(location, document.toString()))
                        .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build()));
        document.path("paths")
                .forEachEntry((path, methods) -> methods.propertyNames()
                        .forEach(method -> operations.add(new Operation(
                                method.toUpperCase(Locale.ROOT),
                                Pattern.compile(path.replaceAll("\\{\\w+}", "[^/]+")),
                                "/paths/" + escape(path) + "/" + method))));
        // A fixed path, such as /v1/payments/bulk, goes before a template that also matches it.
        operations.sort(Comparator.comparing(operation -> operation.pointer().contains("{")));
    }

    /** What the reply gets wrong, and what the request does if it was accepted. */
    List<String> violations(Request request, Reply reply) {
        List<String> found = new ArrayList<>();
        try {
            Optional<String> operation = operationOf(request, reply);
            if (operation.isEmpty()) {
                checkRefusalOfUnknownRoute(reply, found);
                return found;
            }
            checkReply(operation.get(), reply, found);
            if (reply.isSuccess()) {
                checkParameters(operation.get(), request, found);
                checkRequestBody(operation.get(), request, reply, found);
            }
        } catch (JacksonException e) {
            found.add("a body is not JSON: " + e.getOriginalMessage());
        }
        return found;
    }

    private Optional<String> operationOf(Request request, Reply reply) {
        // Also the answer to a documented path that was sent to the other API's port.
        if (reply.status() == 404 && reply.body().contains("There is no such path")) {
            return Optional.empty();
        }
        return operations.stream()
                .filter(operation -> operation.method().equals(request.method())
                        && operation.path().matcher(request.url().getRawPath()).matches())
                .map(Operation::pointer)
                .findFirst();
    }

    private void checkRefusalOfUnknownRoute(Reply reply, List<String> found) {
        if (reply.status() < 400 || !mediaType(reply.header("Content-Type")).equals("application/problem+json")) {
            found.add("no operation is documented for it, so the answer must be a problem");
        } else {
            validate("the reply", PROBLEM, reply.json(), found);
        }
    }

    private void checkReply(String operation, Reply reply, List<String> found) {
        String response = resolve(operation + "/responses/" + reply.status());
        if (isAbsent(response) && reply.status() >= 400) {
            response = resolve(operation + "/responses/default");
        }
        if (isAbsent(response)) {
            found.add("the status is not documented");
            return;
        }
        checkReplyHeaders(response, reply, found);
        String type = mediaType(reply.header("Content-Type"));
        String schema = response + "/content/" + escape(type) + "/schema";
        if (isAbsent(schema)) {
            found.add("the reply's type '" + type + "' is not documented");
        } else {
            validate("the reply", schema, reply.json(), found);
        }
    }

    private void checkReplyHeaders(String response, Reply reply, List<String> found) {
        Map<String, List<String>> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        unread.putAll(reply.headers().map());
        for (String name : document.at(response + "/headers").propertyNames()) {
            unread.remove(name);
            checkText("the reply's header " + name, resolve(response + "/headers/" + name), reply.header(name), found);
        }
        STANDARD_HEADERS.forEach(unread::remove);
        unread.keySet().forEach(name -> found.add("the reply's header " + name + " is not documented"));
    }

    private void checkParameters(String operation, Request request, List<String> found) {
        Map<String, String> unreadQuery = query(request);
        for (int i = 0; i < document.at(operation + "/parameters").size(); i++) {
            String parameter = resolve(operation + "/parameters/" + i);
            String name = document.at(parameter + "/name").asString();
            switch (document.at(parameter + "/in").asString()) {
                case "query" -> {
                    String text = unreadQuery.remove(name);
                    checkText("the parameter " + name, parameter, "".equals(text) ? null : text, found);
                }
                case "header" -> checkText("the request's header " + name, parameter, request.header(name), found);
                default -> {
                    // A path's variables are any text, and the path has matched.
                }
            }
        }
        if (!takesAnyInput(operation)) {
            unreadQuery.keySet().forEach(name -> found.add("the parameter " + name + " is not documented"));
        }
    }

    private void checkRequestBody(String operation, Request request, Reply reply, List<String> found) {
        String body = Objects.requireNonNullElse(request.body(), "");
        // The API lets pass what HTTP libraries send for want of a body.
        boolean noBody = body.replaceAll("\\s", "").matches("|\\{}|\\[]|null|\"\"");
        if (isAbsent(operation + "/requestBody")) {
            if (!takesAnyInput(operation) && !noBody) {
                found.add("the operation takes no body");
            }
        } else if (noBody) {
            if (document.at(operation + "/requestBody/required").asBoolean(false)) {
                found.add("the request lacks its body");
            }
        } else {
            String type = mediaType(request.header("Content-Type"));
            String schema = operation + "/requestBody/content/" + escape(type) + "/schema";
            JsonNode json = JsonMapper.shared().readTree(body);
            dropEmptyFields(json);
            if (isAbsent(schema)) {
                found.add("the request's type '" + type + "' is not documented");
            } else if (!is(operation, "createPayments") || keepAcceptedItems(json, reply)) {
                validate("the request", schema, json, found);
            }
        }
    }

    /** The files say once, and not in each schema, that an empty field is the same as none. */
    private static void dropEmptyFields(JsonNode json) {
        json.forEach(Specification::dropEmptyFields);
        if (json instanceof ObjectNode object) {
            boolean hasMetadata = object.has("metadata");
            object.removeIf(
                    value -> value.isString() ? value.stringValue().isEmpty() : value.isArray() && value.isEmpty());
            if (hasMetadata) {
                object.withObjectProperty("metadata").removeNulls();
            }
        }
    }

    /** A bulk request gets 200 even if some of its items are refused. Returns whether any item is left. */
    private static boolean keepAcceptedItems(JsonNode request, Reply reply) {
        ArrayNode items = request.withArrayProperty("payments");
        JsonNode results = reply.json().path("results");
        for (int i = items.size() - 1; i >= 0; i--) {
            if (results.path(i).has("error")) {
                items.remove(i);
            }
        }
        return !items.isEmpty();
    }

    /** Stripe chooses what its webhooks contain. */
    private boolean takesAnyInput(String operation) {
        return is(operation, "receiveStripeEvent");
    }

    private boolean is(String operation, String id) {
        return document.at(operation + "/operationId").asString().equals(id);
    }

    /** A header or a query parameter, which is null if it was not sent. */
    private void checkText(String what, String definition, String text, List<String> found) {
        if (text == null) {
            if (document.at(definition + "/required").asBoolean(false)) {
                found.add(what + " is missing");
            }
            return;
        }
        boolean isNumber =
                document.at(definition + "/schema/type").asString("").equals("integer") && text.matches("-?\\d{1,18}");
        JsonNodeFactory json = JsonNodeFactory.instance;
        validate(
                what,
                definition + "/schema",
                isNumber ? json.numberNode(Long.parseLong(text)) : json.stringNode(text),
                found);
    }

    private void validate(String what, String schema, JsonNode value, List<String> found) {
        schemas.computeIfAbsent(schema, this::compile).validate(value).stream()
                .limit(MAX_ERRORS_SHOWN)
                .forEach(error -> found.add(what + " at '" + error.getInstanceLocation() + "': " + error.getMessage()));
    }

    private synchronized Schema compile(String pointer) {
        Schema schema = registry.getSchema(SchemaLocation.of(location + "#" + pointer));
        // Otherwise it builds its validators at first use, which is not safe from several threads.
        schema.initializeValidators();
        return schema;
    }

    /** Follows a {@code $ref}, if the part is one. */
    private String resolve(String pointer) {
        JsonNode reference = document.at(pointer + "/$ref");
        return reference.isString() ? reference.asString().substring("#".length()) : pointer;
    }

    private boolean isAbsent(String pointer) {
        return document.at(pointer).isMissingNode();
    }

    /** The published schemas leave answers open, so that clients tolerate a new field. A test must not. */
    private static void forbidUndocumentedFields(JsonNode node) {
        node.forEach(Specification::forbidUndocumentedFields);
        if (node.has("properties") && !node.has("additionalProperties")) {
            node.asObject().put("additionalProperties", false);
        }
    }

    private static Map<String, String> query(Request request) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair :
                Objects.requireNonNullElse(request.url().getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                parameters.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
            }
        }
        return parameters;
    }

    private static String mediaType(String header) {
        return header == null ? "" : header.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    private static String escape(String name) {
        return name.replace("/", "~1");
    }
}
