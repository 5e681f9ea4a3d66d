import { render } from '@solidjs/web'
import { App } from './App'
import './index.css'

render(() => <App />, document.getElementById('root')!)
