<script>
  let { items } = $props();
</script>

<main>
  <h1>Your cart</h1>
  {#each items as item}
    <p>{item}</p>
  {/each}
  <button>Check out</button>
</main>
