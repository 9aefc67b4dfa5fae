package dev.payonce.api.logins;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.payonce.core.Hashes;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.http.OAuth2ErrorResponseErrorHandler;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeAuthenticationProvider;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenDecoderFactory;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.userinfo.DefaultOAuth2UserService;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.StandardClaimAccessor;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestOperations;
import org.springframework.web.client.RestTemplate;

/**
 * The OpenID Connect provider, reached through Spring Security's client. It is first called when somebody logs in, so
 * the API starts while it is down. Each method throws if the provider cannot be reached or its answer is not valid.
 */
@SuppressWarnings("removal") // Spring Security takes a timeout for keys and user info only through RestTemplate.
final class IdentityProvider {
    /** For each call. A login makes four at most. */
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Duration DISCOVERY_KEPT_FOR = Duration.ofHours(1);

    private final JdkClientHttpRequestFactory requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build());

    private final String issuer;
    private final OidcAuthorizationCodeAuthenticationProvider codeFlow;

    /** By issuer. Logins that come together share one call, and its failure. */
    private final AsyncLoadingCache<String, ClientRegistration> discovered;

    IdentityProvider(String issuer, String clientId, String clientSecret) {
        this.issuer = issuer;
        requests.setReadTimeout(TIMEOUT);
        this.discovered = Caffeine.newBuilder()
                .expireAfterWrite(DISCOVERY_KEPT_FOR)
                .executor(Thread::startVirtualThread)
                .buildAsync(_ ->
                        discover().clientId(clientId).clientSecret(clientSecret).build());
        RestOperations rest = new RestTemplate(requests);
        this.codeFlow = new OidcAuthorizationCodeAuthenticationProvider(tokenClient(), userService(rest));
        codeFlow.setJwtDecoderFactory(client -> idTokenDecoder(client, rest));
    }

    /** Where to send the browser. */
    String loginUrl(SignOnAttempt attempt) {
        return request(attempt).getAuthorizationRequestUri();
    }

    /** Exchanges the code. Empty unless the provider names an e-mail address, and says that it has verified it. */
    Optional<String> verifiedEmail(SignOnAttempt attempt, String code) {
        var answer = OAuth2AuthorizationResponse.success(code)
                .redirectUri(attempt.redirectUri())
                .state(attempt.state())
                .build();
        var login = codeFlow.authenticate(new OAuth2LoginAuthenticationToken(
                registration(), new OAuth2AuthorizationExchange(request(attempt), answer)));
        OidcUser user = (OidcUser) requireNonNull(requireNonNull(login).getPrincipal());
        // Both claims come from one source, so that one address is never taken as verified for another.
        StandardClaimAccessor claims = user.getUserInfo() == null ? user.getIdToken() : user.getUserInfo();
        return Optional.ofNullable(claims.getEmail()).filter(_ -> Boolean.TRUE.equals(claims.getEmailVerified()));
    }

    private OAuth2AuthorizationRequest request(SignOnAttempt attempt) {
        ClientRegistration client = registration();
        return OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(requireNonNull(client.getProviderDetails().getAuthorizationUri()))
                .clientId(client.getClientId())
                .scope("openid", "email")
                .redirectUri(attempt.redirectUri())
                .state(attempt.state())
                .attributes(Map.of("nonce", attempt.nonce(), "code_verifier", attempt.codeVerifier()))
                .additionalParameters(Map.of(
                        "nonce", hash(attempt.nonce()),
                        "code_challenge", hash(attempt.codeVerifier()),
                        "code_challenge_method", "S256"))
                .build();
    }

    private ClientRegistration registration() {
        return discovered.get(issuer).join();
    }

    private ClientRegistration.Builder discover() {
        Map<String, Object> metadata = requireNonNull(RestClient.builder()
                .requestFactory(requests)
                .build()
                .get()
                .uri(URI.create(withoutLastSlash(issuer) + "/.well-known/openid-configuration"))
                .retrieve()
                .body(new ParameterizedTypeReference<Map<String, Object>>() {}));
        if (!withoutLastSlash(String.valueOf(metadata.get("issuer"))).equals(withoutLastSlash(issuer))) {
            throw new IllegalStateException("Its configuration names another issuer than PAYONCE_OIDC_ISSUER.");
        }
        return ClientRegistrations.fromOidcConfiguration(metadata).scope("openid", "email");
    }

    private RestClientAuthorizationCodeTokenResponseClient tokenClient() {
        var client = new RestClientAuthorizationCodeTokenResponseClient();
        client.setRestClient(RestClient.builder()
                .requestFactory(requests)
                .configureMessageConverters(converters -> converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
                .defaultStatusHandler(new OAuth2ErrorResponseErrorHandler())
                .build());
        return client;
    }

    /** It asks for the user's info only if the ID token lacks the address. */
    private static OidcUserService userService(RestOperations rest) {
        var userInfo = new DefaultOAuth2UserService();
        userInfo.setRestOperations(rest);
        var users = new OidcUserService();
        users.setOauth2UserService(userInfo);
        users.setRetrieveUserInfo(login -> {
            var endpoint = login.getClientRegistration().getProviderDetails().getUserInfoEndpoint();
            return endpoint.getUri() != null
                    && !login.getIdToken().getClaims().keySet().containsAll(List.of("email", "email_verified"));
        });
        return users;
    }

    private static JwtDecoder idTokenDecoder(ClientRegistration client, RestOperations rest) {
        NimbusJwtDecoder decoder = NimbusJwtDecoder.withJwkSetUri(
                        requireNonNull(client.getProviderDetails().getJwkSetUri()))
                .jwsAlgorithms(allowed -> allowed.addAll(List.of(SignatureAlgorithm.values())))
                .restOperations(rest)
                .build();
        decoder.setJwtValidator(JwtValidators.createDefaultWithValidators(new OidcIdTokenValidator(client)));
        decoder.setClaimSetConverter(OidcIdTokenDecoderFactory.createDefaultClaimTypeConverter());
        return decoder;
    }

    private static String hash(String secret) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Hashes.sha256(secret));
    }

    private static String withoutLastSlash(String url) {
        return url.replaceFirst("/$", "");
    }
}
