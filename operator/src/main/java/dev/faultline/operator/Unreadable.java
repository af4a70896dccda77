package dev.faultline.operator;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonMappingException.Reference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Reads a resource without the values that fit no record, such as a field that only a newer definition has. One such
 * value would otherwise end the watch on its whole kind, and keep the operator from starting.
 */
@Singleton
final class Unreadable implements KubernetesClientObjectMapperCustomizer {
    /** Only on the operator's own copy. An annotation survives the SDK's cloning, and a write of the status ignores it. */
    private static final String MARK = "faultline.dev/unreadable";

    /** The first field that was left out of the spec. Such a spec must be refused. */
    static Optional<String> field(HasMetadata resource) {
        return Optional.ofNullable(resource.getMetadata().getAnnotations().get(MARK));
    }

    @Override
    public void customize(ObjectMapper mapper) {
        mapper.registerModule(new SimpleModule().setDeserializerModifier(new BeanDeserializerModifier() {
            private static final long serialVersionUID = 1;

            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> strict) {
                return CustomResource.class.isAssignableFrom(bean.getBeanClass()) ? new Pruning(strict) : strict;
            }
        }));
    }

    private static final class Pruning extends DelegatingDeserializer {
        private static final long serialVersionUID = 1;

        Pruning(JsonDeserializer<?> strict) {
            super(strict);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> strict) {
            return new Pruning(strict);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            JsonNode resource = context.readTree(parser);
            while (true) {
                try (JsonParser attempt = resource.traverse(parser.getCodec())) {
                    attempt.nextToken();
                    return super.deserialize(attempt, context);
                } catch (JsonMappingException e) {
                    if (!remove(resource, e.getPath())) {
                        throw e;
                    }
                    String field = spell(e.getPath());
                    if (field.startsWith("spec")) {
                        resource.withObject("/metadata/annotations")
                                .putIfAbsent(MARK, context.getNodeFactory().textNode(field));
                    }
                }
            }
        }

        private static boolean remove(JsonNode parent, List<Reference> path) {
            if (path.isEmpty()) {
                return false;
            }
            Reference step = path.getFirst();
            String name = step.getFieldName();
            JsonNode child = name == null ? parent.get(step.getIndex()) : parent.get(name);
            if (child == null) {
                return false;
            }
            if (!remove(child, path.subList(1, path.size()))) {
                if (parent instanceof ArrayNode list) {
                    list.remove(step.getIndex());
                } else {
                    ((ObjectNode) parent).remove(name);
                }
            }
            return true;
        }

        private static String spell(List<Reference> path) {
            return path.stream()
                    .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                    .collect(Collectors.joining())
                    .substring(1);
        }
    }
}
