package dev.payonce.system;

import static org.springframework.security.config.Customizer.withDefaults;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configuration.OAuth2AuthorizationServerConfiguration;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.oidc.OidcUserInfo;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.server.authorization.client.InMemoryRegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClient;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.settings.AuthorizationServerSettings;
import org.springframework.security.oauth2.server.authorization.settings.ClientSettings;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;
import org.springframework.security.oauth2.server.authorization.token.OAuth2TokenCustomizer;
import org.springframework.security.web.SecurityFilterChain;

/**
 * Spring Security's authorization server, on loopback. It demands PKCE. Anybody logs in with their e-mail address and
 * {@link #PASSWORD}, and the start of the address chooses what is wrong with their ID token.
 */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
class OidcProvider {
    static final String PASSWORD = "password at the provider";
    static final String CLIENT_SECRET = "secret-of-the-console";

    private static final String CLIENT_ID = "payonce";

    record Setup(int port, String redirectUri) {}

    /** A browser takes localhost for another site than 127.0.0.1, and so applies its rules for cookies. */
    static Map<String, String> variables(int port) {
        return Map.of(
                "PAYONCE_OIDC_ISSUER", "http://localhost:" + port,
                "PAYONCE_OIDC_CLIENT_ID", CLIENT_ID,
                "PAYONCE_OIDC_CLIENT_SECRET", CLIENT_SECRET);
    }

    static AnnotationConfigServletWebServerApplicationContext start(int port, String redirectUri) {
        var context = new AnnotationConfigServletWebServerApplicationContext();
        context.registerBean(Setup.class, () -> new Setup(port, redirectUri));
        context.register(OidcProvider.class);
        context.refresh();
        return context;
    }

    @Bean
    static TomcatServletWebServerFactory server(Setup setup) {
        var server = new TomcatServletWebServerFactory(setup.port());
        server.setAddress(InetAddress.ofLiteral("127.0.0.1"));
        server.setRegisterDefaultServlet(true);
        return server;
    }

    @Bean
    SecurityFilterChain chain(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .formLogin(withDefaults())
                .oauth2AuthorizationServer(server ->
                        server.oidc(oidc -> oidc.userInfoEndpoint(endpoint -> endpoint.userInfoMapper(asked -> {
                            String email = asked.getAuthorization().getPrincipalName();
                            return OidcUserInfo.builder()
                                    .subject(email)
                                    .email(email)
                                    .emailVerified(true)
                                    .build();
                        }))))
                .build();
    }

    @Bean
    OAuth2TokenCustomizer<JwtEncodingContext> idTokens() {
        return token -> {
            String email = token.getPrincipal().getName();
            if (token.getTokenType().getValue().equals("id_token") && !email.startsWith("only-in-user-info")) {
                token.getClaims().claim("email", email).claim("email_verified", !email.startsWith("unverified"));
                if (email.startsWith("other-nonce")) {
                    token.getClaims().claim("nonce", "other");
                } else if (email.startsWith("other-audience")) {
                    token.getClaims().audience(List.of("other"));
                }
            }
        };
    }

    @Bean
    UserDetailsService users() {
        return email -> User.withUsername(email).password("{noop}" + PASSWORD).build();
    }

    @Bean
    RegisteredClientRepository clients(Setup setup) {
        return new InMemoryRegisteredClientRepository(RegisteredClient.withId(CLIENT_ID)
                .clientId(CLIENT_ID)
                .clientSecret("{noop}" + CLIENT_SECRET)
                .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                .redirectUri(setup.redirectUri())
                .scope("openid")
                .scope("email")
                .clientSettings(ClientSettings.builder().requireProofKey(true).build())
                .build());
    }

    @Bean
    JWKSource<SecurityContext> keys() throws JOSEException {
        return new ImmutableJWKSet<>(
                new JWKSet(new RSAKeyGenerator(2048).keyID("1").generate()));
    }

    @Bean
    JwtDecoder accessTokens(JWKSource<SecurityContext> keys) {
        return OAuth2AuthorizationServerConfiguration.jwtDecoder(keys);
    }

    @Bean
    AuthorizationServerSettings settings() {
        return AuthorizationServerSettings.builder().build();
    }
}
