export function Logo(props: { size: number }) {
  return <img src="icon.svg" alt="" width={props.size} height={props.size} />
}
