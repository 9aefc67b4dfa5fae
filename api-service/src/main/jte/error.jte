@param String title
@param String message
@template.document(title = title, content = @`
  <main class="alone card">
    <h1>${title}</h1>
    <p>${message}</p>
    <p><a href="/console">Go to the overview</a></p>
  </main>
`)
