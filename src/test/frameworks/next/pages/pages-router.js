import List from "../list";
import { products } from "../products";

export const getServerSideProps = async () => ({ props: { products } });

export default List;
